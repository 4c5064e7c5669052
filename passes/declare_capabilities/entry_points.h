// What an entry point must say about the code that it reaches.

#ifndef PASSES_DECLARE_CAPABILITIES_ENTRY_POINTS_H_
#define PASSES_DECLARE_CAPABILITIES_ENTRY_POINTS_H_

#include "pipeline/core/unit.h"

namespace weft::passes {

// Adds to each entry point the variables that it uses, the execution modes that its instructions
// need, and Volatile to those of its built-ins that may change while it runs. Fails with an error
// if it does what its stage cannot, or its workgroup has no quads to take derivatives in.
bool CompleteEntryPoints(Unit& unit);

}  // namespace weft::passes

#endif  // PASSES_DECLARE_CAPABILITIES_ENTRY_POINTS_H_
