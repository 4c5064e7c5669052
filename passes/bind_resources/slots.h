// Chooses sets and bindings as DXC does, in four rounds: vk::binding, then registers with their
// shifts, then the lowest free binding for the rest in order, and last the descriptor heaps.

#ifndef PASSES_BIND_RESOURCES_SLOTS_H_
#define PASSES_BIND_RESOURCES_SLOTS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/bind_resources/resource.h"
#include "pipeline/core/unit.h"

namespace weft::bind_resources {

// Gives each resource its slot. Fails after reporting an error.
bool AssignSlots(Unit& unit, llvm::MutableArrayRef<Resource> resources);

}  // namespace weft::bind_resources

#endif  // PASSES_BIND_RESOURCES_SLOTS_H_
