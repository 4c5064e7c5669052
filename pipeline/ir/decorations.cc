#include "pipeline/ir/decorations.h"

#include <array>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/attributes.h"

namespace weft {
namespace {

constexpr std::array<std::pair<Attr, Attr>, 7> kInlineSpirvAttributes = {{
    {Attr::kVkExtCapability, Attr::kCapability},
    {Attr::kVkExtDecorate, Attr::kDecorate},
    {Attr::kVkExtDecorateId, Attr::kDecorateId},
    {Attr::kVkExtDecorateString, Attr::kDecorate},
    {Attr::kVkExtExtension, Attr::kExtension},
    {Attr::kVkExtStorageClass, Attr::kStorage},
    {Attr::kVkSpvExecutionMode, Attr::kExecutionMode},
}};

Attribute Enumerated(llvm::LLVMContext& context, Attr id, AttributeArgument first,
                     llvm::ArrayRef<AttributeArgument> operands) {
  llvm::SmallVector<AttributeArgument, 4> arguments = {first};
  llvm::append_range(arguments, operands);
  return Attribute::Get(context, id, arguments);
}

Attribute Renamed(Attribute attribute, Attr id) {
  llvm::SmallVector<llvm::Metadata*, 4> operands(attribute.node()->operands());
  operands.front() = llvm::MDString::get(attribute.context(), RowOf(id).name);
  return Attribute(llvm::MDTuple::get(attribute.context(), operands));
}

}  // namespace

Attributes Decorated(Attributes attributes, spv::Decoration decoration,
                     llvm::ArrayRef<AttributeArgument> operands) {
  return attributes.With(Enumerated(attributes.context(), Attr::kDecorate, decoration, operands));
}

std::optional<Attribute> FindDecoration(Attributes attributes, spv::Decoration decoration) {
  for (const Attribute attribute : attributes.All(Attr::kDecorate)) {
    if (attribute.Int() == static_cast<int64_t>(decoration)) return attribute;
  }
  return std::nullopt;
}

Attributes LowerInlineSpirvAttributes(Attributes attributes) {
  for (const Attribute attribute : attributes.All()) {
    const AttributeRow* row = FindAttribute(attribute.name());
    for (const auto& [source, lowered] : kInlineSpirvAttributes) {
      if (row == nullptr || row->id != source) continue;
      const Attribute renamed = Renamed(attribute, lowered);
      if (lowered == Attr::kStorage) attributes = attributes.Without(lowered);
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
  const Attribute added = Enumerated(entry.getContext(), Attr::kExecutionMode, mode, operands);
  if (!llvm::is_contained(attributes.All(), added)) SetAttributes(entry, attributes.With(added));
}

bool HasStorage(const llvm::GlobalObject& global, spv::StorageClass storage) {
  return AttributesOf(global).Int(Attr::kStorage) == static_cast<int64_t>(storage);
}

std::optional<spv::ExecutionModel> ExecutionModelOf(const llvm::Function& function) {
  if (function.isDeclaration()) return std::nullopt;
  const std::optional<int64_t> model = AttributesOf(function).Int(Attr::kEntryPoint);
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
  llvm::GlobalVariable* global = AddDeclaredGlobal(
      module, declaration.With(Attr::kStorage, {storage}), declaration.type().ValueType());
  global->setConstant(storage == spv::StorageClass::Input);
  return global;
}

}  // namespace weft
