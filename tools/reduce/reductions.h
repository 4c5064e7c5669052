// The ways to make an input smaller. Each numbers the places where it applies, so that the reducer
// can try many at once, and fewer when that goes too far.

#ifndef TOOLS_REDUCE_REDUCTIONS_H_
#define TOOLS_REDUCE_REDUCTIONS_H_

#include <functional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "pipeline/core/unit.h"

namespace weft {

struct Attempt {
  size_t places = 0;  // in the text that was given
  std::string text;   // empty if the result would be malformed
};

struct Reduction {
  std::string name;
  // Applies at the places from `first` on, `count` of them or as many as there are.
  std::function<Attempt(llvm::StringRef text, size_t first, size_t count)> apply;
};

// For any text, such as SPIR-V assembly.
Reduction LineReduction();

std::vector<Reduction> HlslReductions();

// For LLVM IR, in a saved unit or not.
std::vector<Reduction> IrReductions();

// The input of `unit` with the files that it included in place of the directives.
std::string WithIncludesInlined(const Unit& unit);

}  // namespace weft

#endif  // TOOLS_REDUCE_REDUCTIONS_H_
