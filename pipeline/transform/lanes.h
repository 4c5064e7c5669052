// Where each component of a vector comes from, seen through insertions and shuffles.

#ifndef PIPELINE_TRANSFORM_LANES_H_
#define PIPELINE_TRANSFORM_LANES_H_

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Value.h"

namespace weft {

struct Lane {
  llvm::Value* scalar = nullptr;  // the component, if the function already has it as a value
  llvm::Value* vector = nullptr;  // a vector that is neither built nor constant, and holds it
  unsigned index = 0;             // in `vector`

  bool IsUndefined() const;
  bool operator==(const Lane& other) const {
    return vector != nullptr ? vector == other.vector && index == other.index
                             : scalar == other.scalar;
  }
};

using Lanes = llvm::SmallVector<Lane, 4>;

Lane LaneOf(llvm::Value* vector, unsigned index);
Lanes LanesOf(llvm::Value* vector);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_LANES_H_
