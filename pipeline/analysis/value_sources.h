// Follows values back to all that they may be made from: through operands, variables, arguments and
// results. It tells neither the parts of a variable nor the calls of a function apart.

#ifndef PIPELINE_ANALYSIS_VALUE_SOURCES_H_
#define PIPELINE_ANALYSIS_VALUE_SOURCES_H_

#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Module.h"

namespace weft {

// Visits `values` and their sources, once each. It goes no further where `visit` returns false.
void ForEachSource(llvm::Module& module, std::vector<llvm::Value*> values,
                   llvm::function_ref<bool(llvm::Value&)> visit);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_VALUE_SOURCES_H_
