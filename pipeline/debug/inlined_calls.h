// The calls that an instruction was inlined through. The IR has them where `options.debug.calls`
// was set when `inline` ran.

#ifndef PIPELINE_DEBUG_INLINED_CALLS_H_
#define PIPELINE_DEBUG_INLINED_CALLS_H_

#include "llvm/IR/DebugInfoMetadata.h"

namespace weft {

// The source's function around a location.
llvm::StringRef FunctionAt(const llvm::DILocation& location);

// The call that a location was inlined at, or null. The one from an entry point's wrapper to its
// body is in no source, and does not count.
const llvm::DILocation* CallerOf(const llvm::DILocation& location);

}  // namespace weft

#endif  // PIPELINE_DEBUG_INLINED_CALLS_H_
