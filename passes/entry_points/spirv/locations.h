// Gives locations to the elements of a signature that are not built-ins, in DXC's order.

#ifndef PASSES_ENTRY_POINTS_SPIRV_LOCATIONS_H_
#define PASSES_ENTRY_POINTS_SPIRV_LOCATIONS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/entry_points/signature.h"

namespace weft::entry_points {

// Fails after reporting an error.
bool AssignLocations(Unit& unit, llvm::MutableArrayRef<Element> elements);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SPIRV_LOCATIONS_H_
