// Gives declared types the offsets and strides of pipeline/layout, as SPIR-V's decorations.

#ifndef PASSES_LAY_OUT_BUFFERS_DECORATED_TYPES_H_
#define PASSES_LAY_OUT_BUFFERS_DECORATED_TYPES_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/layout/layout.h"

namespace weft::lay_out_buffers {

struct LaidOut {
  DeclaredType type;  // with offsets and strides, and without bools
  layout::Extent extent;
  // Of a matrix, or an array of them: SPIR-V wants these on the member that holds it.
  uint64_t matrix_stride = 0;
  bool is_row_major = false;  // as HLSL says it
};

// Lays out each type once.
class DecoratedTypes {
 public:
  // `storage` is for what pointers point to, if that follows other rules.
  DecoratedTypes(Unit& unit, layout::Usage usage, DecoratedTypes* storage = nullptr)
      : unit_(unit),
        rules_(layout::RulesFor(unit.options.layout, usage)),
        storage_(storage != nullptr ? *storage : *this) {}

  // Gives nothing after reporting an error, at a field or else at `owner`. Matrices that are not of
  // floats must be row-major (transposed_matrices.h).
  std::optional<LaidOut> Of(DeclaredType type, Declaration owner);

 private:
  std::optional<LaidOut> Compute(DeclaredType type, Declaration owner);
  LaidOut OfVector(DeclaredType scalar, unsigned count) const;
  LaidOut OfMatrix(DeclaredType type) const;
  LaidOut ArrayOf(LaidOut element, unsigned count) const;
  std::optional<LaidOut> OfStruct(DeclaredType type, Declaration owner);

  Unit& unit_;
  layout::Rules rules_;
  DecoratedTypes& storage_;
  llvm::DenseMap<const llvm::MDNode*, LaidOut> known_;
};

}  // namespace weft::lay_out_buffers

#endif  // PASSES_LAY_OUT_BUFFERS_DECORATED_TYPES_H_
