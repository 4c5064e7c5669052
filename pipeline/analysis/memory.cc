#include "pipeline/analysis/memory.h"

#include "llvm/ADT/STLExtras.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft {
namespace {

bool IsReadOnlyGlobal(const llvm::GlobalVariable& global) {
  if (global.isConstant()) return true;
  const std::optional<Declaration> declaration = Declaration::Of(global);
  if (!declaration) return false;
  const std::optional<int64_t> storage = declaration->attributes().Int(Attr::kStorage);
  if (!storage) return global.isExternallyInitialized();
  const auto storage_class = static_cast<spv::StorageClass>(*storage);
  if (storage_class == spv::StorageClass::Input) {
    // A demotion or a ray tracing call changes some built-ins, though none that is an array.
    return global.getValueType()->isAggregateType() ||
           !FindDecoration(declaration->attributes(), spv::Decoration::BuiltIn);
  }
  return storage_class == spv::StorageClass::UniformConstant ||
         storage_class == spv::StorageClass::PushConstant;
}

// Whether the resource that `contents` points into has an attribute, or if that is not known yet,
// whether any has.
bool MayHave(llvm::CallInst& contents, Attr attribute) {
  const auto has = [&](const llvm::GlobalVariable& global) {
    return AttributesOf(global).Has(attribute);
  };
  const llvm::GlobalVariable* resource = GlobalOf(&contents);
  return resource != nullptr ? has(*resource) : llvm::any_of(contents.getModule()->globals(), has);
}

}  // namespace

bool HasPhysicalPointers(const llvm::Module& module) {
  return TargetOf(module.getTargetTriple()).HasPhysicalPointers();
}

bool IsReadOnly(llvm::Value* root) {
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root)) return IsReadOnlyGlobal(*global);
  auto* call = llvm::dyn_cast<llvm::CallInst>(root);
  if (call == nullptr || call->arg_size() != 1 || !IsOperation(call, IrOp::kBuffer)) return false;
  const ObjectKind* kind = ObjectOfHandle(call->getArgOperand(0)->getType());
  if (kind == nullptr || kind->Has(ObjectKind::kWritable)) return false;
  return kind->register_class() == 'b' || !MayHave(*call, Attr::kAliased);
}

bool IsPushConstant(llvm::Value* root) {
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root)) {
    return HasStorage(*global, spv::StorageClass::PushConstant);
  }
  auto* call = llvm::dyn_cast<llvm::CallInst>(root);
  return call != nullptr && MayHave(*call, Attr::kVkPushConstant);
}

llvm::GlobalVariable* GlobalOf(llvm::Value* root) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(root);
  if (call == nullptr || call->arg_empty()) return llvm::dyn_cast<llvm::GlobalVariable>(root);
  const std::optional<DirectHandle> handle = AsDirectHandle(call->getArgOperand(0));
  return handle ? handle->resource : nullptr;
}

std::optional<int64_t> AliasGroupOf(const llvm::GlobalVariable& global) {
  return AttributesOf(global).Int(Attr::kAliased);
}

bool IsAlwaysBound(llvm::Value* root) {
  if (llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(root)) return true;
  const llvm::GlobalVariable* resource = GlobalOf(root);
  const std::optional<Declaration> declaration =
      resource != nullptr ? Declaration::Of(*resource) : std::nullopt;
  return declaration && !declaration->type().Is(DeclaredType::Kind::kArray) &&
         !declaration->attributes().Has(Attr::kPartOf);
}

}  // namespace weft
