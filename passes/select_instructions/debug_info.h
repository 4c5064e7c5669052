// Where the code came from. OpLine is always there, since later passes report errors by it; `emit`
// drops what the user did not ask for.

#ifndef PASSES_SELECT_INSTRUCTIONS_DEBUG_INFO_H_
#define PASSES_SELECT_INSTRUCTIONS_DEBUG_INFO_H_

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "passes/select_instructions/code.h"

namespace weft::selection {

class DebugInfo {
 public:
  explicit DebugInfo(ModuleBuilder& builder) : builder_(builder) {}

  // Adds a finished function to the module, with its lines.
  void AddFunction(std::vector<Code::Line> lines);

 private:
  Id FileName(const llvm::DIFile* file);

  ModuleBuilder& builder_;
  llvm::DenseMap<const llvm::DIFile*, Id> file_names_;
};

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_DEBUG_INFO_H_
