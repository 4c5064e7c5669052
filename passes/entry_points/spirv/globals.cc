#include "passes/entry_points/spirv/globals.h"

#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"

namespace weft::entry_points {
namespace {

using spv::StorageClass;

struct StorageRow {
  Attr attribute;  // its argument, if any, is the location
  StorageClass storage;
};

constexpr StorageRow kStorage[] = {
    {Attr::kGroupShared, StorageClass::Workgroup},
    {Attr::kTracedPayload, StorageClass::RayPayloadKHR},
    {Attr::kCallableData, StorageClass::CallableDataKHR},
    {Attr::kHitAttributes, StorageClass::HitAttributeKHR},
    {Attr::kHitObjectAttributes, StorageClass::HitObjectAttributeEXT},
};

Attributes WithStorage(Attributes attributes) {
  if (attributes.Has(Attr::kStorage)) return attributes;
  for (const auto [attribute, storage] : kStorage) {
    if (!attributes.Has(attribute)) continue;
    const std::optional<int64_t> location = attributes.Int(attribute);
    attributes = attributes.With(Attr::kStorage, {storage});
    return location ? Decorated(attributes, spv::Decoration::Location, {*location}) : attributes;
  }
  return attributes;
}

// Inline SPIR-V may turn a static into a variable of the interface.
bool LowerVariable(llvm::GlobalVariable& global, Attributes before, bool has_pixel_shader) {
  Attributes attributes = LowerInlineSpirvAttributes(WithStorage(before));
  const std::optional<int64_t> input = attributes.Int(Attr::kVkExtBuiltInInput);
  const std::optional<int64_t> built_in = input ? input : attributes.Int(Attr::kVkExtBuiltInOutput);
  if (built_in && !attributes.Has(Attr::kStorage)) {
    attributes = Decorated(attributes, spv::Decoration::BuiltIn, {*built_in})
                     .With(Attr::kStorage, {input ? StorageClass::Input : StorageClass::Output});
    if (input && has_pixel_shader && global.getValueType()->isIntOrIntVectorTy()) {
      attributes = Decorated(attributes, spv::Decoration::Flat);
    }
  }
  if (attributes == before) return false;
  SetAttributes(global, attributes);
  if (attributes.Has(Attr::kStorage) && !HasStorage(global, StorageClass::Private) &&
      !HasStorage(global, StorageClass::Workgroup)) {
    global.setInitializer(nullptr);
    global.setConstant(false);
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  return true;
}

}  // namespace

bool LowerGlobals(llvm::Module& module) {
  bool changed = false;
  bool has_pixel_shader = false;
  for (llvm::Function& function : module) {
    const std::optional<Declaration> declaration = Declaration::Of(function);
    if (!declaration || function.isDeclaration()) continue;
    has_pixel_shader |= ExecutionModelOf(function) == spv::ExecutionModel::Fragment;
    const Attributes lowered = LowerInlineSpirvAttributes(declaration->attributes());
    if (lowered == declaration->attributes()) continue;
    SetAttributes(function, lowered);
    changed = true;
  }
  for (llvm::GlobalVariable& global : module.globals()) {
    if (const std::optional<Declaration> declaration = Declaration::Of(global)) {
      changed |= LowerVariable(global, declaration->attributes(), has_pixel_shader);
    }
  }
  return changed;
}

}  // namespace weft::entry_points
