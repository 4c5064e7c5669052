// What the root of a pointer says about its memory.

#ifndef PIPELINE_ANALYSIS_MEMORY_H_
#define PIPELINE_ANALYSIS_MEMORY_H_

#include <cstdint>
#include <optional>

#include "llvm/IR/Module.h"

namespace weft {

// Whether the module is a kernel's, whose pointers are addresses.
bool HasPhysicalPointers(const llvm::Module& module);

// Whether no invocation can write the memory at `root` while the shader runs.
bool IsReadOnly(llvm::Value* root);
// Whether it may be a block of push constants.
bool IsPushConstant(llvm::Value* root);

// The global behind a root: itself, or the resource whose contents it points to. Null if unknown.
llvm::GlobalVariable* GlobalOf(llvm::Value* root);
// Globals with the same number are views of the same memory.
std::optional<int64_t> AliasGroupOf(const llvm::GlobalVariable& global);

// Whether a root has memory wherever the shader runs. An element of an array of descriptors need
// be bound only if the shader comes to use it.
bool IsAlwaysBound(llvm::Value* root);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_MEMORY_H_
