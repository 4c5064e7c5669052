#include "passes/parse_hlsl/generate/debug_variables.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/objects.h"

namespace weft::hlsl {

using Kind = DeclaredType::Kind;

llvm::DIFile* DebugVariables::File(const Location& location) {
  return llvm::DIFile::get(module_.getContext(),
                           location.file.empty() ? module_.getSourceFileName() : location.file, "");
}

// Sizes and offsets are those of the LLVM types, since that is what a pass that splits a variable
// gives the fragments.
uint64_t DebugVariables::Bits(llvm::Type* type) const {
  return type->isSized() ? module_.getDataLayout().getTypeAllocSizeInBits(type).getFixedValue() : 0;
}

// The LLVM type once long vectors are split.
llvm::Type* DebugVariables::Stored(DeclaredType type) {
  return layout::KeepsLongVectors(options_) ? type.ValueType() : split_types_.Of(type.ValueType());
}

llvm::DIType* DebugVariables::TypeOf(DeclaredType type) {
  if (llvm::DIType* known = types_.lookup(type.node())) return known;
  llvm::DIType* made = MakeType(type);
  return types_[type.node()] = made;
}

llvm::DIType* DebugVariables::MakeType(DeclaredType type) {
  const auto basic = [&](unsigned encoding) {
    return builder_.createBasicType(type.ToString(),
                                    type.Is(Kind::kBool) ? 32 : Bits(type.ValueType()), encoding);
  };
  switch (type.kind()) {
    case Kind::kVoid:
      return nullptr;
    case Kind::kBool:
      return basic(llvm::dwarf::DW_ATE_boolean);
    case Kind::kInt:
      return basic(llvm::dwarf::DW_ATE_signed);
    case Kind::kUint:
    case Kind::kPointer:
      return basic(llvm::dwarf::DW_ATE_unsigned);
    case Kind::kFloat:
      return basic(llvm::dwarf::DW_ATE_float);
    case Kind::kVector:
    case Kind::kMatrix: {
      llvm::Type* whole = type.ValueType();
      llvm::DIType* scalar = TypeOf(type.element());
      if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(whole)) {
        return Sequence(scalar, vector->getNumElements(), Stored(type));
      }
      if (!whole->isArrayTy()) return scalar;
      return Sequence(Sequence(scalar, type.columns(), whole->getArrayElementType()), type.count(),
                      whole, type.ToString());
    }
    case Kind::kArray:
      return Sequence(TypeOf(type.element()), type.count(), Stored(type));
    case Kind::kStruct:
      return Record(type);
    case Kind::kObject:
      if (type.ValueType()->isArrayTy()) {
        return Sequence(TypeOf(type.element()), type.count(), type.ValueType());
      }
      break;
    case Kind::kSpirv:
      break;
  }
  return builder_.createForwardDecl(llvm::dwarf::DW_TAG_class_type, type.ToString(), nullptr,
                                    nullptr, 0, 0, Bits(type.ValueType()));
}

// An array with a name is a matrix.
llvm::DIType* DebugVariables::Sequence(llvm::DIType* element, unsigned count, llvm::Type* whole,
                                       llvm::StringRef name) {
  const llvm::DINodeArray length =
      builder_.getOrCreateArray(builder_.getOrCreateSubrange(0, count));
  if (whole->isVectorTy()) return builder_.createVectorType(Bits(whole), 0, element, length);
  return builder_.createArrayType(nullptr, name, nullptr, 0, Bits(whole), 0, element, length);
}

llvm::DIType* DebugVariables::Record(DeclaredType type) {
  auto* whole = llvm::cast<llvm::StructType>(Stored(type));
  const llvm::StructLayout* layout =
      whole->isSized() ? module_.getDataLayout().getStructLayout(whole) : nullptr;
  llvm::SmallVector<llvm::Metadata*, 8> members;
  for (const Declaration field : type.fields()) {
    const unsigned index = members.size();
    const Location location = field.location();
    members.push_back(builder_.createMemberType(
        nullptr, field.name(), File(location), location.line, Bits(whole->getElementType(index)), 0,
        layout != nullptr ? layout->getElementOffsetInBits(index).getFixedValue() : 0,
        llvm::DINode::FlagZero, TypeOf(field.type())));
  }
  const Location start = type.count() != 0 ? type.field(0).location() : Location();
  return builder_.createStructType(nullptr, type.name(), File(start), start.line, Bits(whole), 0,
                                   llvm::DINode::FlagZero, nullptr,
                                   builder_.getOrCreateArray(members));
}

void DebugVariables::DescribeSignature(llvm::Function& function, Declaration declaration) {
  llvm::SmallVector<llvm::Metadata*, 8> types = {TypeOf(declaration.type())};
  for (const Declaration parameter : declaration.parameters())
    types.push_back(TypeOf(parameter.type()));
  function.getSubprogram()->replaceType(
      builder_.createSubroutineType(builder_.getOrCreateTypeArray(types)));
}

void DebugVariables::DescribeLocal(llvm::IRBuilderBase& at, Declaration variable,
                                   llvm::Value* value, unsigned parameter) {
  const llvm::DILocation* here = at.getCurrentDebugLocation().get();
  const Location location = variable.location();
  const bool is_reference = llvm::isa<llvm::Argument>(value) && value->getType()->isPointerTy();
  llvm::DILocalVariable* node = llvm::DILocalVariable::get(
      module_.getContext(), here->getScope(), variable.name(), File(location), location.line,
      TypeOf(variable.type()), parameter,
      is_reference ? llvm::DINode::FlagLValueReference : llvm::DINode::FlagZero, 0, nullptr);
  llvm::DIExpression* whole = builder_.createExpression();
  at.GetInsertBlock()->insertDbgRecordBefore(
      value->getType()->isPointerTy()
          ? llvm::DbgVariableRecord::createDVRDeclare(value, node, whole, here)
          : llvm::DbgVariableRecord::createDbgVariableRecord(value, node, whole, here),
      at.GetInsertPoint());
}

// A constant buffer shows as its contents.
void DebugVariables::DescribeGlobal(llvm::GlobalVariable& global, Declaration variable) {
  DeclaredType type = variable.type();
  if (type.Is(Kind::kObject) && type.element().Is(Kind::kStruct) &&
      type.object()->register_class() == 'b') {
    type = type.element();
  }
  const Location location = variable.location();
  global.addDebugInfo(builder_.createGlobalVariableExpression(
      nullptr, variable.name(), "", File(location), location.line, TypeOf(type),
      /*IsLocalToUnit=*/true));
}

}  // namespace weft::hlsl
