// Gives declared types the offsets and strides of pipeline/layout, as SPIR-V's decorations.

#ifndef PASSES_LAY_OUT_BUFFERS_DECORATED_TYPES_H_
#define PASSES_LAY_OUT_BUFFERS_DECORATED_TYPES_H_

#include <cstdint>
#include <optional>
#include <utility>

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
  // How far a row-major matrix at the end reaches beyond `extent`, if its last row is padded.
  uint64_t overhang = 0;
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
  //
  // SPIRV-Tools counts the padding after a row-major matrix's last row as the matrix's, but not
  // that after an array's last element. So where Direct3D packs a member into it, the matrix is
  // declared as the array of its rows. `frees_tail` asks that of one at the end of `type`.
  std::optional<LaidOut> Of(DeclaredType type, Declaration owner, bool frees_tail = false);

 private:
  std::optional<LaidOut> Compute(DeclaredType type, Declaration owner, bool frees_tail);
  LaidOut OfVector(DeclaredType scalar, unsigned count) const;
  LaidOut OfMatrix(DeclaredType type, bool frees_tail) const;
  LaidOut ArrayOf(LaidOut element, unsigned count) const;
  std::optional<LaidOut> OfStruct(DeclaredType type, Declaration owner, bool frees_tail);
  Declaration Placed(Declaration field, const LaidOut& laid_out, uint64_t offset);

  Unit& unit_;
  layout::Rules rules_;
  DecoratedTypes& storage_;
  llvm::DenseMap<std::pair<const llvm::MDNode*, unsigned>, LaidOut> known_;
  // Most fields have no attributes, and many structs have a field at the same offset.
  llvm::DenseMap<std::pair<const llvm::MDNode*, uint64_t>, llvm::MDNode*> with_offset_;
};

}  // namespace weft::lay_out_buffers

#endif  // PASSES_LAY_OUT_BUFFERS_DECORATED_TYPES_H_
