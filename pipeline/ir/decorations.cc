#include "pipeline/ir/decorations.h"

#include <array>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"

namespace weft {
namespace {

constexpr std::array<std::pair<llvm::StringLiteral, llvm::StringLiteral>, 7> kInlineSpirvNames = {{
    {"vk::ext_capability", "capability"},
    {"vk::ext_decorate", "decorate"},
    {"vk::ext_decorate_id", "decorate_id"},
    {"vk::ext_decorate_string", "decorate"},
    {"vk::ext_extension", "extension"},
    {"vk::ext_storage_class", "storage"},
    {"vk::spvexecutionmode", "execution_mode"},
}};

Attribute Enumerated(llvm::LLVMContext& context, llvm::StringRef name, AttributeArgument first,
                     llvm::ArrayRef<AttributeArgument> operands) {
  llvm::SmallVector<AttributeArgument, 4> arguments = {first};
  llvm::append_range(arguments, operands);
  return Attribute::Get(context, name, arguments);
}

Attribute Renamed(Attribute attribute, llvm::StringRef name) {
  llvm::SmallVector<llvm::Metadata*, 4> operands(attribute.node()->operands());
  operands.front() = llvm::MDString::get(attribute.context(), name);
  return Attribute(llvm::MDTuple::get(attribute.context(), operands));
}

}  // namespace

Attributes Decorated(Attributes attributes, spv::Decoration decoration,
                     llvm::ArrayRef<AttributeArgument> operands) {
  return attributes.With(Enumerated(attributes.context(), "decorate", decoration, operands));
}

std::optional<Attribute> FindDecoration(Attributes attributes, spv::Decoration decoration) {
  for (const Attribute attribute : attributes.All("decorate")) {
    if (attribute.Int() == static_cast<int64_t>(decoration)) return attribute;
  }
  return std::nullopt;
}

Attributes LowerInlineSpirvAttributes(Attributes attributes) {
  for (const Attribute attribute : attributes.All()) {
    if (!attribute.name().starts_with("vk::")) continue;
    for (const auto& [source, lowered] : kInlineSpirvNames) {
      if (attribute.name() != source) continue;
      const Attribute renamed = Renamed(attribute, lowered);
      if (lowered == "storage") attributes = attributes.Without(lowered);
      if (!llvm::is_contained(attributes.All(), renamed)) attributes = attributes.With(renamed);
    }
  }
  return attributes;
}

Attributes AttributesOf(const llvm::GlobalObject& global) {
  const std::optional<Declaration> declaration = Declaration::Of(global);
  return declaration ? declaration->attributes() : Attributes::Get(global.getContext());
}

void SetAttributes(llvm::GlobalObject& global, Attributes attributes) {
  if (const std::optional<Declaration> declaration = Declaration::Of(global)) {
    declaration->WithAttributes(attributes).AttachTo(global);
  }
}

void Decorate(llvm::GlobalObject& global, spv::Decoration decoration,
              llvm::ArrayRef<AttributeArgument> operands) {
  SetAttributes(global, Decorated(AttributesOf(global), decoration, operands));
}

void AddExecutionMode(llvm::Function& entry, spv::ExecutionMode mode,
                      llvm::ArrayRef<AttributeArgument> operands) {
  const Attributes attributes = AttributesOf(entry);
  const Attribute added = Enumerated(entry.getContext(), "execution_mode", mode, operands);
  if (!llvm::is_contained(attributes.All(), added)) SetAttributes(entry, attributes.With(added));
}

bool HasStorage(const llvm::GlobalObject& global, spv::StorageClass storage) {
  return AttributesOf(global).Int("storage") == static_cast<int64_t>(storage);
}

std::optional<spv::ExecutionModel> ExecutionModelOf(const llvm::Function& function) {
  if (function.isDeclaration()) return std::nullopt;
  const std::optional<int64_t> model = AttributesOf(function).Int("entry_point");
  return model ? std::optional(static_cast<spv::ExecutionModel>(*model)) : std::nullopt;
}

llvm::GlobalVariable* AddDeclaredGlobal(llvm::Module& module, Declaration declaration,
                                        llvm::Type* type) {
  auto* global = new llvm::GlobalVariable(
      module, type, /*isConstant=*/false, llvm::GlobalValue::ExternalLinkage, nullptr,
      declaration.name(), nullptr, llvm::GlobalValue::NotThreadLocal, /*AddressSpace=*/0);
  declaration.AttachTo(*global);
  return global;
}

llvm::GlobalVariable* AddVariable(llvm::Module& module, Declaration declaration,
                                  spv::StorageClass storage) {
  llvm::GlobalVariable* global = AddDeclaredGlobal(module, declaration.With("storage", {storage}),
                                                   declaration.type().ValueType());
  global->setConstant(storage == spv::StorageClass::Input);
  return global;
}

}  // namespace weft
