// `precise` covers all the arithmetic that a value is computed by. Until that is marked, the value
// passes through `hlsl.precise`, and whatever may round differently marks first. So the order of
// passes does not matter.

#ifndef PIPELINE_TRANSFORM_PRECISE_H_
#define PIPELINE_TRANSFORM_PRECISE_H_

#include "llvm/IR/Module.h"

namespace weft {

// Each returns whether it changed anything.

// Marks what feeds an `hlsl.precise`, through variables and calls too.
bool MarkPrecise(llvm::Module& module);

// The same, or with `everywhere` all arithmetic; then removes every `hlsl.precise`.
bool SettlePrecise(llvm::Module& module, bool everywhere);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_PRECISE_H_
