// Clang's variables for HLSL that Vulkan wants in another form.

#ifndef PASSES_IMPORT_RESOURCES_VARIABLES_H_
#define PASSES_IMPORT_RESOURCES_VARIABLES_H_

#include "llvm/IR/Module.h"

namespace weft::import_resources {

// Drops the zeros that `groupshared` variables start with, which HLSL does not promise. Gives
// inputs and outputs Vulkan's types for a `bool`, and makes a flag of the guard of a function's
// static. Gives push constants their plain type. Returns whether it changed anything.
bool RespellVariables(llvm::Module& module);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_VARIABLES_H_
