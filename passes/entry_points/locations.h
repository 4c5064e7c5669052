// Gives locations to the elements of a signature that are not built-ins, in DXC's order.

#ifndef PASSES_ENTRY_POINTS_LOCATIONS_H_
#define PASSES_ENTRY_POINTS_LOCATIONS_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "passes/entry_points/signature.h"

namespace weft::entry_points {

uint64_t LocationCount(DeclaredType type);

// Fails after reporting an error.
bool AssignLocations(Unit& unit, llvm::MutableArrayRef<Element> elements);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_LOCATIONS_H_
