// Clang lists where a file's lines start when it is first asked for a line's number, which happens
// for nearly every file. This does so in a quarter of the time, since weft's text has one kind of
// line end.

#ifndef PASSES_PARSE_HLSL_LEX_LINE_STARTS_H_
#define PASSES_PARSE_HLSL_LEX_LINE_STARTS_H_

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Allocator.h"

namespace weft::hlsl {

// Gives the manager that list for the file, unless it has one. `memory` must outlast its use.
void ListLineStarts(const clang::SourceManager& manager, clang::FileID file,
                    llvm::BumpPtrAllocator& memory);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_LINE_STARTS_H_
