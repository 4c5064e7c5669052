// Which functions each entry point reaches.
//
// SPIRV-Tools looks for recursion from every function in turn, which is quadratic in a chain of
// calls. Once there is known to be none, it only needs to see each entry point call what it
// reaches.

#ifndef PASSES_VALIDATE_CALLS_H_
#define PASSES_VALIDATE_CALLS_H_

#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "passes/validate/blocks.h"

namespace weft::validate {

// By an entry point's function.
using ReachedFunctions = llvm::SmallDenseMap<Id, std::vector<Id>, 2>;

// Gives nothing if there is recursion, if something other than a function is called, or an entry
// point, or if the lists would be longer than the code.
std::optional<ReachedFunctions> FindReachedFunctions(const Module& module,
                                                     const Definitions& definitions);

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_CALLS_H_
