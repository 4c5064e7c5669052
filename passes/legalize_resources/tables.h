// An array of resources that is passed to a function, or put together in a variable, is a table of
// handles in memory. The source promises that an index into it is uniform, as for any array of
// resources. So if all lanes have the same table, they also read the same handle.

#ifndef PASSES_LEGALIZE_RESOURCES_TABLES_H_
#define PASSES_LEGALIZE_RESOURCES_TABLES_H_

#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft::legalize_resources {

// Of one function, whose control flow must not change meanwhile.
class Tables {
 public:
  explicit Tables(llvm::Function& function) : function_(function) {}

  // Whether the handles in `value` are the same in all lanes, unless an index says otherwise.
  bool IsUniform(llvm::Value* value, unsigned depth = 0);

 private:
  bool IsUniformTable(llvm::AllocaInst& table, unsigned depth);
  bool MayRepeat(const llvm::Instruction& instruction);

  llvm::Function& function_;
  std::optional<FlowGraph> graph_;
  Node first_loop_ = kNoNode;
  llvm::DenseMap<const llvm::AllocaInst*, bool> known_;
};

}  // namespace weft::legalize_resources

#endif  // PASSES_LEGALIZE_RESOURCES_TABLES_H_
