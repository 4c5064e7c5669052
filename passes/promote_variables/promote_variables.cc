// Takes variables out of memory and propagates constants, until neither finds more. Afterwards a
// local variable is an array that is indexed at run time, or has its address taken, and an operand
// that can be known is a constant. Floating-point arithmetic stays as written.
//
//   %s = alloca { float, [4 x float] }         %b = alloca [4 x float]
//   store %x, %s.a                       =>
//   store %y, %s.b[%i]                         store %y, %b[%i]
//   use(load %s.a)                             use(%x)

#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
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

}  // namespace

const Pass& PromoteVariables() {
  static constexpr Pass kPass = {
      .name = "promote-variables",
      .summary = "turn local and static variables into values, and propagate constants",
      .invalidates = {Property::kReducible, Property::kStructured},
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
