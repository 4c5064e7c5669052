// What else in Clang's IR for HLSL needs another spelling.

#ifndef PASSES_IMPORT_RESOURCES_HABITS_H_
#define PASSES_IMPORT_RESOURCES_HABITS_H_

#include "llvm/IR/Module.h"

namespace weft::import_resources {

// Turns `memcpy` of a whole value into a load and a store, and calls for specialization constants
// into loads of their globals. Drops notes on aliasing and invariance. Returns whether it changed
// anything.
bool DropHabits(llvm::Module& module);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_HABITS_H_
