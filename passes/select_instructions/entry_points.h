// What the outside sees of a function: OpEntryPoint and its execution modes, or its linkage.

#ifndef PASSES_SELECT_INSTRUCTIONS_ENTRY_POINTS_H_
#define PASSES_SELECT_INSTRUCTIONS_ENTRY_POINTS_H_

#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Function.h"
#include "passes/select_instructions/globals.h"

namespace weft::selection {

bool IsEntryPoint(const llvm::Function& function);

// Whether the module is one to be linked, so that another may define what it only declares.
bool MayImport(const Unit& unit);

// The entry points and the exported functions, in the module's order.
std::vector<llvm::Function*> FindRoots(const ModuleBuilder& builder);

// Lists only the variables that are to stay even if unused; a later pass adds the used ones.
void DeclareEntryPoint(ModuleBuilder& builder, Globals& globals, llvm::Function& function, Id id);

// Adds the modes that come from the module as a whole: those of `!spirv.ExecutionMode`, and
// `ContractionOff` for kernels.
using EntryPointIds = llvm::MapVector<const llvm::Function*, Id>;
void DeclareModuleModes(ModuleBuilder& builder, Globals& globals, const EntryPointIds& ids);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_ENTRY_POINTS_H_
