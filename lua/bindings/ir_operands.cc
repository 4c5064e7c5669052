#include "lua/bindings/ir_operands.h"

#include <vector>

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace weft::lua {
namespace {

llvm::Expected<llvm::Value*> ReadHandle(Slot slot, const llvm::LLVMContext& context) {
  IrRef ref;
  if (llvm::Error error = Read(slot, ref)) return error;
  llvm::Value* value = ref.value;
  if (&value->getContext() != &context) return Fail("the value is of another unit");
  if (value->getType()->isVoidTy()) return Fail("that instruction has no result");
  return value;
}

llvm::Expected<llvm::Value*> Typed(llvm::Expected<llvm::Value*> value, llvm::Type* type) {
  if (!value || (*value)->getType() == type) return value;
  return Fail("expected a value of type " + TypeText(type) + ", got " +
              TypeText((*value)->getType()));
}

llvm::Expected<llvm::Constant*> ReadInteger(Slot slot, llvm::Type* type) {
  int64_t number = 0;
  if (llvm::Error error = Read(slot, number)) return error;
  const unsigned width = type->getScalarSizeInBits();
  if (!llvm::isIntN(width, number) && !llvm::isUIntN(width, number)) {
    return Fail(llvm::Twine(number) + " does not fit in " + TypeText(type));
  }
  return llvm::ConstantInt::get(type, llvm::APInt(64, number).sextOrTrunc(width));
}

llvm::Expected<llvm::Constant*> ReadParts(Slot list, llvm::Type* type) {
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  const uint64_t count = vector != nullptr   ? vector->getNumElements()
                         : type->isArrayTy() ? type->getArrayNumElements()
                                             : type->getStructNumElements();
  if (static_cast<uint64_t>(list.Length()) != count) {
    return Fail(TypeText(type) + " has " + llvm::Twine(count) + " parts, not " +
                llvm::Twine(list.Length()));
  }
  std::vector<llvm::Constant*> parts(count);
  for (unsigned i = 0; i < count; ++i) {
    const Scope scope(list.state());
    llvm::Type* part = type->getContainedType(type->isStructTy() ? i : 0);
    if (llvm::Error error = ReadConstant(list.At(i + 1), part).moveInto(parts[i])) return error;
  }
  if (vector != nullptr) return llvm::ConstantVector::get(parts);
  if (type->isArrayTy()) return llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), parts);
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), parts);
}

}  // namespace

std::string TypeText(const llvm::Type* type) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  type->print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

const llvm::Function* OwnerOf(const llvm::Value* value) {
  if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) {
    return instruction->getFunction();
  }
  if (const auto* block = llvm::dyn_cast<llvm::BasicBlock>(value)) return block->getParent();
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(value);
  return parameter != nullptr ? parameter->getParent() : nullptr;
}

llvm::MutableArrayRef<llvm::Use> VisibleOperands(llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return {instruction.op_begin(),
          call != nullptr ? call->arg_size() : instruction.getNumOperands()};
}

llvm::Expected<llvm::Constant*> ReadConstant(Slot slot, llvm::Type* type) {
  lua_State* state = slot.state();
  if (slot.type() == LUA_TBOOLEAN && type->isIntOrIntVectorTy(1)) {
    return llvm::ConstantInt::getBool(type, lua_toboolean(state, slot.index()) != 0);
  }
  if (slot.type() == LUA_TNUMBER && type->isFPOrFPVectorTy()) {
    return llvm::ConstantFP::get(type, lua_tonumber(state, slot.index()));
  }
  if (slot.type() == LUA_TNUMBER && type->isIntOrIntVectorTy()) return ReadInteger(slot, type);
  if (slot.type() == LUA_TTABLE &&
      (type->isAggregateType() || llvm::isa<llvm::FixedVectorType>(type))) {
    return ReadParts(slot, type);
  }
  if (slot.type() != LUA_TUSERDATA) return slot.Mismatch("a value of type " + TypeText(type));
  llvm::Expected<llvm::Value*> value = Typed(ReadHandle(slot, type->getContext()), type);
  if (!value) return value.takeError();
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(*value)) return constant;
  return slot.Mismatch("a constant");
}

llvm::Expected<llvm::Value*> ReadOperand(Slot slot, const llvm::Function& user) {
  llvm::LLVMContext& context = user.getContext();
  if (slot.type() == LUA_TBOOLEAN) return ReadConstant(slot, llvm::Type::getInt1Ty(context));
  if (slot.type() == LUA_TNUMBER) {
    return ReadConstant(slot, lua_isinteger(slot.state(), slot.index()) != 0
                                  ? llvm::Type::getInt32Ty(context)
                                  : llvm::Type::getFloatTy(context));
  }
  llvm::Expected<llvm::Value*> value = ReadHandle(slot, context);
  const llvm::Function* owner = value ? OwnerOf(*value) : nullptr;
  if (owner == nullptr || owner == &user) return value;
  return Fail("the value is of @" + owner->getName() + ", not of @" + user.getName());
}

llvm::Expected<llvm::Value*> ReadOperand(Slot slot, const llvm::Function& user, llvm::Type* type) {
  if (slot.type() != LUA_TUSERDATA) return ReadConstant(slot, type);
  return Typed(ReadOperand(slot, user), type);
}

}  // namespace weft::lua
