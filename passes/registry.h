#ifndef PASSES_REGISTRY_H_
#define PASSES_REGISTRY_H_

#include "llvm/ADT/ArrayRef.h"
#include "pipeline/core/pass.h"

namespace weft {

// One pass for each folder of passes/, in alphabetical order. The build generates the definition.
llvm::ArrayRef<const Pass*> StockPasses();

}  // namespace weft

#endif  // PASSES_REGISTRY_H_
