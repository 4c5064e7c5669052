// Takes variables out of memory and propagates constants, until neither finds more. Afterwards a
// local variable is an array that is indexed at run time, or has its address taken, and an operand
// that can be known is a constant. Floating-point arithmetic stays as written.
//
//   %s = alloca { float, [4 x float] }         %b = alloca [4 x float]
//   store %x, %s.a                       =>
//   store %y, %s.b[%i]                         store %y, %b[%i]
//   use(load %s.a)                             use(%x)

#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/promote.h"

namespace weft::passes {
namespace {

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = LocalizeStatics(*unit.ir);
  for (llvm::Function& function : *unit.ir) {
    if (!function.empty()) changed |= CleanUp(function);
  }
  return ChangedIf(changed);
}

// Where later passes must see what a value is, and a variable would hide it.
bool IsTraced(llvm::Instruction& instruction) {
  if (IsOperation(&instruction, IrOp::kImmediate)) return true;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (load == nullptr) return false;
  return HoldsResource(load->getType()) || load->getType()->isPointerTy() ||
         llvm::any_of(load->users(), [](const llvm::User* user) {
           return OperationOf(user).Has(OperationRow::kReadsInput);
         });
}

Flaw Verify(const Unit& unit) {
  return FindLeftover(unit, IsTraced, [](Unit& copy) { Run(copy, {}); });
}

}  // namespace

const Pass& PromoteVariables() {
  static constexpr Pass kPass = {
      .name = "promote-variables",
      .summary = "Turn local and static variables into values, and propagate constants",
      .provides = {Property::kPromoted},
      .invalidates = {Property::kReducible, Property::kStructured, Property::kUnrolled},
      .verify = Verify,
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
