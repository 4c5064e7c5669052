// Folds constants and branches and applies local identities, those of floating point included
// where nothing is `precise`. Vectors stay vectors, and memory keeps its types.
//
//   %a = shufflevector %v, <2, 1, 0>
//   %b = shufflevector %a, <2, 0>        =>    %c = shufflevector %v, <0, 2>
//   %c = fmul %b, 1.0

#include "pipeline/transform/simplify.h"

#include "pipeline/analysis/memory.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/transform/precise.h"

namespace weft::passes {
namespace {

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  // OpenCL C's arithmetic is IEEE's.
  const bool exact = unit.options.ieee_strict || HasPhysicalPointers(*unit.ir);
  bool changed = !exact && MarkPrecise(*unit.ir);
  for (llvm::Function& function : *unit.ir) {
    if (function.empty()) continue;
    changed |= weft::Simplify(function, exact ? FloatRules::kExact : FloatRules::kHlsl);
  }
  return ChangedIf(changed);
}

}  // namespace

const Pass& Simplify() {
  static constexpr std::string_view kIncludes[] = {"propagate-precise"};
  static constexpr Pass kPass = {
      .name = "simplify",
      .summary = "Fold constants and branches, and apply algebraic and vector identities",
      .invalidates = {Property::kReducible, Property::kStructured},
      .includes = kIncludes,
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
