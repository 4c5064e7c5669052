// Marks the arithmetic that feeds a `precise` value, or all of it under -Gis. Afterwards no
// `hlsl.precise` is left. A pass that would be wrong without the marks makes them itself, so this
// one only chooses the best time: after inlining, a function is precise only where its caller is.
//
//   %p = fmul %a, %b                  %p = fmul %a, %b, !weft.precise
//   %s = fadd %p, %c            =>    %s = fadd %p, %c, !weft.precise
//   use(hlsl.precise(%s))             use(%s)

#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"
#include "pipeline/transform/precise.h"

namespace weft::passes {
namespace {

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  return ChangedIf(SettlePrecise(*unit.ir, /*everywhere=*/unit.options.ieee_strict));
}

}  // namespace

const Pass& PropagatePrecise() {
  static constexpr Pass kPass = {
      .name = "propagate-precise",
      .summary = "Mark the arithmetic that feeds a precise value, or all of it under -Gis",
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
