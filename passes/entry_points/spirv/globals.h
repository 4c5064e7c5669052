// Gives the front end's globals their storage classes and decorations.

#ifndef PASSES_ENTRY_POINTS_SPIRV_GLOBALS_H_
#define PASSES_ENTRY_POINTS_SPIRV_GLOBALS_H_

#include "llvm/IR/Module.h"

namespace weft::entry_points {

// Lowers `groupshared` memory, the data of ray tracing calls, and the attributes of inline SPIR-V.
// Returns whether anything changed.
bool LowerGlobals(llvm::Module& module);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SPIRV_GLOBALS_H_
