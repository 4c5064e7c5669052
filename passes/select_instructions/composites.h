// Taking vectors and aggregates apart and putting them together, in few instructions. LLVM builds
// them one part at a time; these functions look back through the code for where each part came
// from, so that a chain becomes one OpCompositeConstruct, OpVectorShuffle or OpCompositeExtract.

#ifndef PASSES_SELECT_INSTRUCTIONS_COMPOSITES_H_
#define PASSES_SELECT_INSTRUCTIONS_COMPOSITES_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "passes/select_instructions/code.h"

namespace weft::selection {

Id Extract(Code& code, Id composite, llvm::ArrayRef<uint32_t> path);

// One part for each of the type's, in any type that matches.
Id Construct(Code& code, const Type* type, llvm::ArrayRef<Id> parts);

struct Insertion {
  llvm::ArrayRef<uint32_t> path;
  Id value;
};
// `aggregate` after the insertions, which happen in order.
Id Insert(Code& code, Id aggregate, llvm::ArrayRef<Insertion> insertions);

// Where one component of a vector can be had: as a scalar, in a vector, both, or neither if it is
// undefined.
struct Lane {
  Id scalar = 0;
  Id vector = 0;
  uint32_t index = 0;
};
Lane LaneOfScalar(Code& code, Id scalar);
Lane LaneOfVector(Code& code, Id vector, uint32_t index);
// `type` is plain. The result may be signed.
Id BuildVector(Code& code, const Type* type, llvm::ArrayRef<Lane> lanes);

// The scalar in every component of a vector that was built from it, or 0.
Id SplattedScalar(Code& code, Id vector);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_COMPOSITES_H_
