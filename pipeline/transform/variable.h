// Everything that a function does with one of its local variables.

#ifndef PIPELINE_TRANSFORM_VARIABLE_H_
#define PIPELINE_TRANSFORM_VARIABLE_H_

#include "llvm/ADT/STLFunctionalExtras.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/ir/access_paths.h"

namespace weft {

// The address operand of a load, a store, an atomic instruction or an operation.
struct Access {
  llvm::Use* address;
  AccessPath indices;

  llvm::Instruction* instruction() const {
    return llvm::cast<llvm::Instruction>(address->getUser());
  }
  bool SetsWhole() const { return indices.empty() && llvm::isa<llvm::StoreInst>(instruction()); }
};

struct Variable {
  llvm::AllocaInst* storage = nullptr;
  // In the order of use lists, which must not show in any result.
  llvm::SmallVector<Access, 4> accesses;
  // Its `getelementptr`s and lifetime markers, each after the one that it uses.
  llvm::SmallVector<llvm::Instruction*, 2> scaffolding;
  bool escapes = false;    // it has other uses, so the lists above are incomplete
  bool addressed = false;  // an atomic instruction or an operation takes a pointer into it
  bool indexed = false;    // an array in it is long, or indexed at run time or beyond its bounds

  llvm::Type* type() const { return storage->getAllocatedType(); }
};

Variable DescribeVariable(llvm::AllocaInst& storage);

// Erases a variable that has no accesses left. To a debugger it stays declared.
void EraseVariable(const Variable& variable);

// Erases a variable that has nothing but stores.
void EraseUnread(const Variable& variable);

// Gives each member of a struct a variable of its own, and appends those to `members`. Returns
// false, having done nothing, if the whole is needed in memory.
bool SplitVariable(const Variable& variable, llvm::SmallVectorImpl<llvm::AllocaInst*>& members);

// Replaces variables that neither escape nor are addressed or indexed by SSA values. Every block
// must be reachable.
void PromoteToValues(llvm::ArrayRef<Variable> variables, const FlowGraph& graph);

// If the variable is only ever a copy of a constant or of read-only memory, reads that instead.
bool ReadInPlace(const Variable& variable, const FlowGraph& graph);

// The store that is the variable's only write, if it sets the whole.
llvm::StoreInst* SoleStore(const Variable& variable);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_VARIABLE_H_
