// Resources that have ended up on one binding.

#ifndef PASSES_BIND_RESOURCES_SHARED_SLOTS_H_
#define PASSES_BIND_RESOURCES_SHARED_SLOTS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/bind_resources/resource.h"
#include "pipeline/core/unit.h"

namespace weft::bind_resources {

// Marks those that are views of the same memory, and warns of those that no descriptor can serve
// together. Every resource must have its slot.
void NoteSharedSlots(Unit& unit, llvm::MutableArrayRef<Resource> resources);

}  // namespace weft::bind_resources

#endif  // PASSES_BIND_RESOURCES_SHARED_SLOTS_H_
