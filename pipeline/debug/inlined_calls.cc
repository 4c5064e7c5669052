#include "pipeline/debug/inlined_calls.h"

namespace weft {

llvm::StringRef FunctionAt(const llvm::DILocation& location) {
  return location.getScope()->getSubprogram()->getName();
}

const llvm::DILocation* CallerOf(const llvm::DILocation& location) {
  const llvm::DILocation* call = location.getInlinedAt();
  if (call == nullptr || call->getInlinedAt() != nullptr) return call;
  // The wrapper has a copy of the body's description.
  const llvm::DISubprogram* callee = location.getScope()->getSubprogram();
  const llvm::DISubprogram* caller = call->getScope()->getSubprogram();
  const bool is_wrapper = caller->getName() == callee->getName() &&
                          caller->getFile() == callee->getFile() &&
                          caller->getLine() == callee->getLine();
  return is_wrapper ? nullptr : call;
}

}  // namespace weft
