// Suggestions for misspelled names.

#ifndef PIPELINE_SUPPORT_NEAR_NAME_H_
#define PIPELINE_SUPPORT_NEAR_NAME_H_

#include <string>

#include "llvm/ADT/StringRef.h"

namespace weft {

// "; did you mean 'NAME'?", to end a message with, or nothing if no candidate is near.
template <typename Names>
std::string DidYouMean(llvm::StringRef wrong, const Names& candidates) {
  std::string nearest;
  size_t least = (wrong.size() + 2) / 3 + 1;
  for (const llvm::StringRef candidate : candidates) {
    const size_t distance = wrong.edit_distance_insensitive(candidate, true, least);
    if (distance >= least) continue;
    least = distance;
    nearest = candidate;
  }
  return nearest.empty() ? "" : "; did you mean '" + nearest + "'?";
}

}  // namespace weft

#endif  // PIPELINE_SUPPORT_NEAR_NAME_H_
