// Turns the debug records of one function into DebugDeclare and DebugValue. A record that would
// need anything more than an id at hand only declares its variable, so that asking for debug
// information can neither make selection fail nor ask more of the device.

#ifndef PASSES_SELECT_INSTRUCTIONS_DEBUG_VARIABLES_H_
#define PASSES_SELECT_INSTRUCTIONS_DEBUG_VARIABLES_H_

#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "passes/select_instructions/selector.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft::selection {

class DebugVariables {
 public:
  DebugVariables(Selector& s, llvm::Function& function) : s_(s), graph_(function) {}

  // The records that stand before an instruction.
  void Describe(const llvm::Instruction& instruction);

 private:
  Id IdOf(const llvm::DbgVariableRecord& record, llvm::Value* value);

  Selector& s_;
  const FlowGraph graph_;
  // The variables that have been given a value, in each inlined call.
  llvm::DenseSet<std::pair<const llvm::DILocalVariable*, const llvm::DILocation*>> assigned_;
};

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_DEBUG_VARIABLES_H_
