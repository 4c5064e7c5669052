#include "passes/legalize_integers/signatures.h"

#include <algorithm>
#include <bit>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/legalize_integers/wide.h"

namespace weft::legalize_integers {
namespace {

using llvm::Attribute;

constexpr unsigned kWord = 32;

llvm::Type* Passed(llvm::Type* type) {
  if (IsWide(type)) {
    return llvm::ArrayType::get(type->getWithNewBitWidth(kWord),
                                llvm::divideCeil(type->getIntegerBitWidth(), kWord));
  }
  if (!IsOdd(type)) return type;
  return type->getWithNewBitWidth(std::max(std::bit_ceil(type->getScalarSizeInBits()), 8U));
}

bool Changes(llvm::Type* type) { return IsOdd(type) || IsWide(type); }

llvm::Value* Pack(llvm::IRBuilderBase& builder, llvm::Value* value, bool is_signed) {
  llvm::Type* type = Passed(value->getType());
  if (!IsWide(value->getType())) return builder.CreateIntCast(value, type, is_signed);
  llvm::Value* words = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < type->getArrayNumElements(); ++i) {
    llvm::Value* word =
        builder.CreateTrunc(builder.CreateLShr(value, i * kWord), builder.getInt32Ty());
    words = builder.CreateInsertValue(words, word, i);
  }
  return words;
}

llvm::Value* Unpack(llvm::IRBuilderBase& builder, llvm::Value* passed, llvm::Type* type) {
  if (!IsWide(type)) return builder.CreateTrunc(passed, type);
  llvm::Value* value = llvm::Constant::getNullValue(type);
  for (unsigned i = 0; i < passed->getType()->getArrayNumElements(); ++i) {
    llvm::Value* word = builder.CreateZExt(builder.CreateExtractValue(passed, i), type);
    value = builder.CreateOr(builder.CreateShl(word, i * kWord), value);
  }
  return value;
}

// Without those that the new types cannot have, such as a range of another width.
llvm::AttributeList Fitted(llvm::AttributeList list, llvm::FunctionType* type) {
  llvm::LLVMContext& context = type->getContext();
  list = list.removeRetAttributes(
      context, llvm::AttributeFuncs::typeIncompatible(type->getReturnType(), list.getRetAttrs()));
  for (const auto [i, parameter] : llvm::enumerate(type->params())) {
    list = list.removeParamAttributes(
        context, i, llvm::AttributeFuncs::typeIncompatible(parameter, list.getParamAttrs(i)));
  }
  return list;
}

void Redirect(llvm::CallInst& call, llvm::Function& wide) {
  llvm::IRBuilder<> builder(&call);
  const auto arguments = llvm::map_to_vector(wide.args(), [&](const llvm::Argument& parameter) {
    llvm::Value* argument = call.getArgOperand(parameter.getArgNo());
    return Pack(builder, argument, parameter.hasSExtAttr());
  });
  llvm::SmallVector<llvm::OperandBundleDef, 1> bundles;
  call.getOperandBundlesAsDefs(bundles);
  llvm::CallInst* copy = builder.CreateCall(&wide, arguments, bundles);
  copy->setCallingConv(call.getCallingConv());
  copy->setAttributes(Fitted(call.getAttributes(), wide.getFunctionType()));
  if (!call.use_empty()) call.replaceAllUsesWith(Unpack(builder, copy, call.getType()));
  call.eraseFromParent();
}

void MoveBody(llvm::Function& narrow, llvm::Function& wide) {
  wide.splice(wide.begin(), &narrow);
  llvm::IRBuilder<> builder(&wide.front(), wide.front().getFirstNonPHIOrDbgOrAlloca());
  for (auto [old, passed] : llvm::zip(narrow.args(), wide.args())) {
    old.replaceAllUsesWith(Unpack(builder, &passed, old.getType()));
  }
  for (llvm::BasicBlock& block : wide) {
    auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
    if (exit == nullptr || !Changes(narrow.getReturnType())) continue;
    builder.SetInsertPoint(exit);
    exit->setOperand(0,
                     Pack(builder, exit->getReturnValue(), wide.hasRetAttribute(Attribute::SExt)));
  }
}

void Widen(llvm::Function& narrow) {
  auto* type = llvm::FunctionType::get(
      Passed(narrow.getReturnType()),
      llvm::map_to_vector(narrow.getFunctionType()->params(), Passed), /*isVarArg=*/false);
  auto* wide = llvm::Function::Create(type, narrow.getLinkage(), narrow.getAddressSpace());
  narrow.getParent()->getFunctionList().insert(narrow.getIterator(), wide);
  wide->copyAttributesFrom(&narrow);
  wide->setAttributes(Fitted(narrow.getAttributes(), type));
  wide->copyMetadata(&narrow, 0);
  wide->takeName(&narrow);
  if (!narrow.empty()) MoveBody(narrow, *wide);
  for (llvm::User* user : llvm::to_vector(narrow.users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call != nullptr && call->getCalledFunction() == &narrow) Redirect(*call, *wide);
  }
  narrow.replaceAllUsesWith(wide);
  narrow.eraseFromParent();
}

}  // namespace

bool IsOdd(const llvm::Type* type) {
  if (!type->isIntOrIntVectorTy()) return false;
  const unsigned width = type->getScalarSizeInBits();
  return width < 64 && width != 1 && width != 8 && width != 16 && width != 32;
}

bool WidenSignatures(llvm::Module& module) {
  bool changed = false;
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.isIntrinsic() || function.isVarArg() ||
        llvm::none_of(function.getFunctionType()->subtypes(), Changes)) {
      continue;
    }
    Widen(function);
    changed = true;
  }
  return changed;
}

}  // namespace weft::legalize_integers
