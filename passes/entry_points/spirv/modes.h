// The execution modes that the options, a shader's attributes and its outputs ask for.

#ifndef PASSES_ENTRY_POINTS_SPIRV_MODES_H_
#define PASSES_ENTRY_POINTS_SPIRV_MODES_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Function.h"
#include "passes/entry_points/shader.h"
#include "passes/entry_points/signature.h"

namespace weft::entry_points {

// Fails after reporting an error.
bool AddExecutionModes(Unit& unit, const Shader& shader, llvm::Function& entry);

void AddDepthModes(llvm::ArrayRef<Element> elements, llvm::Function& entry);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SPIRV_MODES_H_
