// In HLSL a copy of a RayQuery is the same query. SPIR-V keeps a query in one variable, and can
// neither load nor store it.

#ifndef PASSES_FINISH_INTRINSICS_RAY_QUERIES_H_
#define PASSES_FINISH_INTRINSICS_RAY_QUERIES_H_

#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft::finish_intrinsics {

// Whether it has a query as its value, or stores one.
bool MovesRayQuery(const llvm::Instruction& instruction);

// Replaces each variable that only ever holds a copy of one query with that query's own variable.
// Any other copy is an error.
Outcome ResolveRayQueryCopies(Unit& unit);

}  // namespace weft::finish_intrinsics

#endif  // PASSES_FINISH_INTRINSICS_RAY_QUERIES_H_
