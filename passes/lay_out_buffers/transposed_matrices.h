// SPIR-V has matrices of floats only, and only those can be told to lie column by column. So a
// column-major `int2x3` is declared as the row-major `int3x2` that has the same bytes, and each
// access to it is transposed.

#ifndef PASSES_LAY_OUT_BUFFERS_TRANSPOSED_MATRICES_H_
#define PASSES_LAY_OUT_BUFFERS_TRANSPOSED_MATRICES_H_

#include "llvm/ADT/DenseMap.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"

namespace weft::lay_out_buffers {

bool HasTransposedMatrix(DeclaredType type);

class Transposer {
 public:
  explicit Transposer(Unit& unit) : unit_(unit) {}

  // `type` with every such matrix in it transposed. Most types have none, and come back the same.
  DeclaredType StoredType(DeclaredType type);

  // Makes the accesses through `root`, a pointer to `type`, accesses to its stored type. Fails
  // after reporting an error.
  bool Rewrite(llvm::Value& root, DeclaredType type);

 private:
  Unit& unit_;
  llvm::DenseMap<const llvm::MDNode*, DeclaredType> stored_types_;
};

}  // namespace weft::lay_out_buffers

#endif  // PASSES_LAY_OUT_BUFFERS_TRANSPOSED_MATRICES_H_
