// Where the code came from. OpLine is always there, since later passes report errors by it, and
// `emit` drops it unless it is wanted. The rest is here only if the options ask for it.

#ifndef PASSES_SELECT_INSTRUCTIONS_DEBUG_INFO_H_
#define PASSES_SELECT_INSTRUCTIONS_DEBUG_INFO_H_

#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "passes/select_instructions/code.h"
#include "passes/select_instructions/debug_graph.h"

namespace weft::selection {

class DebugInfo {
 public:
  DebugInfo(ModuleBuilder& builder, Types& types);

  // Null unless NonSemantic.Shader.DebugInfo.100 is wanted.
  DebugGraph* graph() { return graph_ ? &*graph_ : nullptr; }

  // Adds a finished function to the module, with its lines and scopes.
  void AddFunction(const llvm::Function& function, std::vector<Code::Line> lines);

  // Adds what describes the module as a whole: its language, sources and command line.
  void Finish(Globals& globals);

 private:
  Id FileName(const llvm::DIFile* file);
  void AddSources();

  ModuleBuilder& builder_;
  std::optional<DebugGraph> graph_;
  llvm::DenseMap<const llvm::DIFile*, Id> file_names_;
};

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_DEBUG_INFO_H_
