#include "targets/expansion.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"

namespace weft {
namespace {

llvm::SmallString<64> OperationFor(std::string_view name) {
  llvm::SmallString<64> operation("spirv.");
  operation += llvm::StringRef(name);
  return operation;
}

bool Fits(char letter, const llvm::Type* type, const llvm::Type* previous) {
  switch (letter) {
    case 'f':
      return type->isFPOrFPVectorTy();
    case 'i':
      return type->isIntOrIntVectorTy();
    case 'n':
      return type->isFPOrFPVectorTy() || type->isIntOrIntVectorTy();
    case 'b':
      return type->isIntegerTy(1);
    case 'w':
      return type->isIntegerTy(32);
    case 'p':
      return type->isPointerTy();
    case 'v':
      return type->isVoidTy();
    case '=':
      return type == previous;
    default:
      return true;
  }
}

// Operations are variadic, so nothing else checks what hand-written IR passes to one.
bool HasTypes(const llvm::CallInst& call, llvm::StringRef types) {
  if (types.empty()) return true;
  const llvm::Type* previous = call.getType();
  if (!Fits(types.front(), previous, nullptr)) return false;
  types = types.drop_front(2);
  for (const llvm::Value* operand : call.args()) {
    if (types == ".") return true;
    const llvm::Type* type = operand->getType();
    if (types.consume_front("~") && ComponentCount(type) != ComponentCount(previous)) return false;
    if (types.empty() || !Fits(types.front(), type, previous)) return false;
    types = types.drop_front();
    previous = type;
  }
  return types.empty() || types == ".";
}

}  // namespace

unsigned ComponentCount(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

bool Expansion::Replace(Unit& unit, llvm::CallInst& call, const Spelling& spelling) {
  Expansion expansion(unit, call, spelling);
  llvm::Value* value = nullptr;
  if (HasTypes(call, spelling.types)) {
    value = spelling.expand ? spelling.expand(expansion) : expansion.Emit(expansion.operands());
  }
  if (expansion.has_failed_) return false;
  if (value == nullptr || (!call.getType()->isVoidTy() && value->getType() != call.getType())) {
    expansion.Fail("'" + call.getCalledOperand()->getName() + "' cannot take these types");
    return false;
  }
  if (value == &call) return true;
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction != nullptr && !llvm::is_contained(call.args(), value) &&
      call.hasMetadataOtherThanDebugLoc()) {
    for (const llvm::StringRef kind : {"weft.relaxed", "weft.precise"}) {
      if (llvm::MDNode* node = call.getMetadata(kind)) instruction->setMetadata(kind, node);
    }
  }
  if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(value);
  call.eraseFromParent();
  return true;
}

llvm::Value* Expansion::Emit(std::string_view name, llvm::Type* result, Operands operands) {
  return CallOperation(ir_, OperationFor(name), result, operands, spelling_.effect,
                       ConvergenceToken(call_));
}

llvm::Value* Expansion::Pure(std::string_view name, llvm::Type* result, Operands operands) {
  return CallOperation(ir_, OperationFor(name), result, operands, Effect::kPure);
}

llvm::Value* Expansion::ByComponent(llvm::function_ref<llvm::Value*(Operands)> function) {
  if (!result()->isVectorTy()) return function(operands());
  llvm::Value* vector = llvm::PoisonValue::get(result());
  for (unsigned i = 0; i < ComponentCount(result()); ++i) {
    llvm::SmallVector<llvm::Value*, 12> scalars = operands();
    for (llvm::Value*& scalar : scalars) {
      if (scalar->getType()->isVectorTy()) scalar = ir_.CreateExtractElement(scalar, i);
    }
    llvm::Value* component = function(scalars);
    if (component->getType() != result()->getScalarType()) return nullptr;
    vector = ir_.CreateInsertElement(vector, component, i);
  }
  return vector;
}

llvm::Value* Expansion::Fail(const llvm::Twine& message) {
  unit_.Error(call_, message);
  has_failed_ = true;
  return nullptr;
}

}  // namespace weft
