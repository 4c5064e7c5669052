// SPV_EXT_descriptor_heap. A heap is one untyped variable, and each access says what it holds
// there.

#ifndef PASSES_SELECT_INSTRUCTIONS_HEAPS_H_
#define PASSES_SELECT_INSTRUCTIONS_HEAPS_H_

#include "passes/select_instructions/selector.h"
#include "pipeline/ir/operations.h"

namespace weft::selection {

// Whether an array of resources has the built-in of a heap in place of a binding.
bool IsViewOfHeap(const llvm::GlobalVariable& resources);

// The pointer to an image, a sampler or an acceleration structure, or to a buffer's block.
Id SelectFromHeap(Selector& s, DirectHandle handle);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_HEAPS_H_
