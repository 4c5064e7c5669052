// The front end has a RayQuery as a handle. In SPIR-V it is a type of its own, which no pass may
// look into:
//
//   alloca %handle.RayQuery   =>   alloca target("spirv.Type", 4472, 0, 0)

#ifndef PASSES_ENTRY_POINTS_SPIRV_RAY_QUERIES_H_
#define PASSES_ENTRY_POINTS_SPIRV_RAY_QUERIES_H_

#include "llvm/IR/Module.h"

namespace weft::entry_points {

// Returns whether anything changed.
bool RetypeRayQueries(llvm::Module& module);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SPIRV_RAY_QUERIES_H_
