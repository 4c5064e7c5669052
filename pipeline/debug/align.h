// Lines up two sequences. This is a patience diff: items that occur once on each side are anchors,
// and the gaps between anchors are compared in turn. It is near-linear, and lines up labels and
// definitions as a reader would.

#ifndef PIPELINE_DEBUG_ALIGN_H_
#define PIPELINE_DEBUG_ALIGN_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace weft {

// An index on the old side, and one on the new.
using Match = std::pair<size_t, size_t>;

// A hash for each item of both sides.
struct Keys {
  std::vector<uint64_t> before;
  std::vector<uint64_t> after;
};

// Pairs of items with equal keys, rising on both sides. There may be several sets of keys, from the
// finest to the coarsest: each is used in the gaps that those before it left.
std::vector<Match> Align(llvm::ArrayRef<Keys> levels);

// The pairs whose key occurs once on each side, by their old index, in whatever order that leaves.
std::vector<Match> UniqueOnBothSides(llvm::ArrayRef<uint64_t> before,
                                     llvm::ArrayRef<uint64_t> after);

}  // namespace weft

#endif  // PIPELINE_DEBUG_ALIGN_H_
