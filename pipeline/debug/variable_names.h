// Which of the source's variables the IR's values are, where `options.debug.variables` kept that.

#ifndef PIPELINE_DEBUG_VARIABLE_NAMES_H_
#define PIPELINE_DEBUG_VARIABLE_NAMES_H_

#include <string>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

namespace weft {

using VariableNameMap = llvm::DenseMap<const llvm::Value*, std::string>;

// A value that is several variables has the name of the first.
VariableNameMap VariableNames(const llvm::Module& module);

}  // namespace weft

#endif  // PIPELINE_DEBUG_VARIABLE_NAMES_H_
