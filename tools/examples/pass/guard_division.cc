// A pass of a user's own: no unsigned division or remainder has a divisor of zero.
//
//   %q = udiv i32 %a, %b   =>   %safe = call i32 @llvm.umax.i32(i32 %b, i32 1)
//                               %q = udiv i32 %a, %safe

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "pipeline/pass.h"
#include "pipeline/unit.h"

namespace weft::passes {
namespace {

constexpr PassOption kOptions[] = {{"remainders", "guard remainders too", true}};

Outcome Run(Unit& unit, const PassArguments& arguments) {
  const bool remainders = arguments.Bool("remainders");
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& it : llvm::instructions(function)) {
      if (it.getOpcode() != llvm::Instruction::UDiv &&
          !(remainders && it.getOpcode() == llvm::Instruction::URem)) {
        continue;
      }
      llvm::Value* one = llvm::ConstantInt::get(it.getType(), 1);
      llvm::IRBuilder<> builder(&it);
      it.setOperand(1, builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, it.getOperand(1), one));
      changed = true;
    }
  }
  return ChangedIf(changed);
}

}  // namespace

const Pass& GuardDivision() {
  static constexpr Pass kPass = {.name = "guard-division",
                                 .summary = "Make every unsigned divisor at least 1",
                                 .options = kOptions,
                                 .run = Run};
  return kPass;
}

}  // namespace weft::passes
