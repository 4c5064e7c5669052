// Suggestions for misspelled names.

#ifndef PIPELINE_SUPPORT_NEAR_NAME_H_
#define PIPELINE_SUPPORT_NEAR_NAME_H_

#include <algorithm>
#include <string>
#include <utility>

#include "llvm/ADT/StringRef.h"

namespace weft {

// "; did you mean 'NAME'?", to end a message with, or nothing if no candidate is near. A third of
// the letters may be wrong. The order of the candidates does not matter.
template <typename Names>
std::string DidYouMean(llvm::StringRef wrong, const Names& candidates) {
  const unsigned limit = wrong.size() / 3;
  std::pair<unsigned, std::string> nearest = {limit + 1, ""};
  for (const llvm::StringRef candidate : candidates) {
    if (candidate == wrong) continue;
    unsigned distance = wrong.edit_distance_insensitive(candidate, true, limit + 1);
    // Two letters that have changed places are one slip.
    if (distance == 2 && std::ranges::is_permutation(wrong, candidate)) distance = 1;
    if (distance <= limit) nearest = std::min(nearest, {distance, candidate.str()});
  }
  return nearest.second.empty() ? "" : "; did you mean '" + nearest.second + "'?";
}

}  // namespace weft

#endif  // PIPELINE_SUPPORT_NEAR_NAME_H_
