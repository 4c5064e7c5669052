// LLVM's own passes, by name. They run in a companion program, weft-llvm, because linking them all
// would add their hundreds of static constructors to the start of every compilation.

#ifndef PIPELINE_RUN_LLVM_PASSES_H_
#define PIPELINE_RUN_LLVM_PASSES_H_

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/run/steps.h"

namespace weft {

// Whether `opt -passes=TEXT` would take this.
bool IsLlvmPass(llvm::StringRef text);

// A step called `name` that runs `text`, and warns of passes known to break reconvergence.
llvm::Expected<Step> LlvmStep(llvm::StringRef name, llvm::StringRef text);

}  // namespace weft

#endif  // PIPELINE_RUN_LLVM_PASSES_H_
