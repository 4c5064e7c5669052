#include "pipeline/core/leftovers.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

size_t Count(llvm::Module& module, InstructionTest unwanted) {
  size_t count = 0;
  for (llvm::Function& function : module) {
    count += llvm::count_if(llvm::instructions(function), unwanted);
  }
  return count;
}

std::string DescribeCall(const llvm::Value& callee) {
  const llvm::StringRef operation = OperationName(&callee);
  return "a call to " + (operation.empty() ? callee.getName() : operation).str();
}

std::string Describe(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr ? DescribeCall(*call->getCalledOperand())
                         : std::string("an instruction '") + instruction.getOpcodeName() + "'";
}

}  // namespace

Flaw FindInstruction(const Unit& unit, InstructionTest unwanted) {
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!unwanted(instruction)) continue;
      return "@" + function.getName().str() + " has " + Describe(instruction);
    }
  }
  return std::nullopt;
}

Flaw FindCall(const Unit& unit, llvm::function_ref<bool(const llvm::Function&)> unwanted) {
  for (const llvm::Function& function : *unit.ir) {
    if (!function.use_empty() && unwanted(function)) return "there is " + DescribeCall(function);
  }
  return std::nullopt;
}

bool HoldsResource(llvm::Type* type) {
  return HoldsType(
      type, [](const llvm::Type* part) { return part->isTargetExtTy() || IsHandleType(part); });
}

Unit ScratchCopy(const Unit& unit) {
  Unit copy;
  copy.options = unit.options;
  copy.triple = unit.triple;
  copy.language = unit.language;
  copy.form = unit.form;
  copy.ir = llvm::CloneModule(*unit.ir);
  return copy;
}

Flaw FindLeftover(const Unit& unit, InstructionTest unwanted, llvm::function_ref<void(Unit&)> run) {
  Flaw flaw = FindInstruction(unit, unwanted);
  if (!flaw) return flaw;
  Unit copy = ScratchCopy(unit);
  run(copy);
  return Count(*copy.ir, unwanted) < Count(*unit.ir, unwanted) ? flaw : std::nullopt;
}

}  // namespace weft
