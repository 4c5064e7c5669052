// Differences between two texts, line by line.

#ifndef PIPELINE_DEBUG_DIFF_H_
#define PIPELINE_DEBUG_DIFF_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/debug/align.h"

namespace weft {

std::vector<llvm::StringRef> SplitLines(llvm::StringRef text);

struct DiffLine {
  char mark;     // ' ', '-' or '+'
  size_t index;  // among the old lines for '-', and otherwise among the new
};

// The lines that stayed as they were. A numbered name of IR or SPIR-V, such as %12 or !7, is
// compared by its definition: renumbering is no change, but another operand is. A caller that knows
// which line became which gives both one number in `identities`, and 0 to the others.
std::vector<Match> SameLines(llvm::ArrayRef<llvm::StringRef> before,
                             llvm::ArrayRef<llvm::StringRef> after, const Keys& identities = {});

// Every line of both.
std::vector<DiffLine> DiffLines(llvm::ArrayRef<llvm::StringRef> before,
                                llvm::ArrayRef<llvm::StringRef> after);

// The changes with three lines around each, as `diff -u` shows them. Empty only for equal texts.
std::string UnifiedDiff(llvm::StringRef before, llvm::StringRef after);

}  // namespace weft

#endif  // PIPELINE_DEBUG_DIFF_H_
