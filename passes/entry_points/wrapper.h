// Writes the body of an entry point: what happens before and after the call to the user's function.

#ifndef PASSES_ENTRY_POINTS_WRAPPER_H_
#define PASSES_ENTRY_POINTS_WRAPPER_H_

#include "llvm/IR/Function.h"
#include "passes/entry_points/convention.h"
#include "passes/entry_points/shader.h"
#include "pipeline/core/unit.h"

namespace weft::entry_points {

// `entry` is an empty `void()` function with its declaration. Fails after reporting an error.
bool BuildWrapper(Unit& unit, const Convention& convention, const Shader& shader,
                  llvm::Function& source, llvm::Function& entry);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_WRAPPER_H_
