// Declares the Input and Output variables of a signature.

#ifndef PASSES_ENTRY_POINTS_SPIRV_STAGE_VARIABLES_H_
#define PASSES_ENTRY_POINTS_SPIRV_STAGE_VARIABLES_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/entry_points/signature.h"

namespace weft::entry_points {

// Makes each element's declaration the leaf of a port.
void DeclareStageVariables(Unit& unit, llvm::Function& entry,
                           llvm::MutableArrayRef<Element> elements);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SPIRV_STAGE_VARIABLES_H_
