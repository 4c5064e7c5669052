// Differences between two texts, line by line.

#ifndef PIPELINE_DEBUG_DIFF_H_
#define PIPELINE_DEBUG_DIFF_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace weft {

std::vector<llvm::StringRef> SplitLines(llvm::StringRef text);

struct DiffLine {
  char mark;     // ' ', '-' or '+'
  size_t index;  // among the old lines for '-', and otherwise among the new
};

// Every line of both. Lines of IR and SPIR-V are equal if they differ only in numbered names, such
// as %12 and !7, since one deletion renumbers all that follows.
std::vector<DiffLine> DiffLines(llvm::ArrayRef<llvm::StringRef> before,
                                llvm::ArrayRef<llvm::StringRef> after);

// The changes with three lines around each, as `diff -u` shows them. Empty only for equal texts.
std::string UnifiedDiff(llvm::StringRef before, llvm::StringRef after);

}  // namespace weft

#endif  // PIPELINE_DEBUG_DIFF_H_
