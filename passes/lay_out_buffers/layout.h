// Offsets and strides, by each of the rules that DXC has.

#ifndef PASSES_LAY_OUT_BUFFERS_LAYOUT_H_
#define PASSES_LAY_OUT_BUFFERS_LAYOUT_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"

namespace weft::lay_out_buffers {

struct Rule {
  bool aligns_vectors;     // a vector of 2, 3 or 4 is aligned like 2, 4 or 4 scalars
  bool relaxes_vectors;    // but as a member it need only stay within 16 bytes
  bool aligns_aggregates;  // arrays, matrices and structs are aligned to 16 bytes
  bool packs_tails;        // the padding at the end of those is free for the next member
};

enum class Usage : uint8_t { kConstantBuffer, kTextureBuffer, kStorageBuffer };
Rule RuleFor(LayoutRules rules, Usage usage);

struct Layout {
  DeclaredType type;  // with offsets and strides, and without bools
  uint64_t size;
  uint64_t alignment;
  // Of a matrix, or an array of them: SPIR-V wants these on the member that holds it.
  uint64_t matrix_stride = 0;
  bool is_row_major = false;  // as HLSL says it
  // Of a vector, which may be placed by this under a relaxed rule.
  uint64_t scalar_size = 0;
};

// Lays out each type once.
class LayoutCache {
 public:
  // `storage` is the cache for what pointers point to, if that follows another rule.
  LayoutCache(Unit& unit, Rule rule, LayoutCache* storage = nullptr)
      : unit_(unit), rule_(rule), storage_(storage != nullptr ? *storage : *this) {}

  // Gives nothing after reporting an error, at a field or else at `owner`. Matrices that are not of
  // floats must be row-major (transposed_matrices.h).
  std::optional<Layout> Of(DeclaredType type, Declaration owner);

 private:
  std::optional<Layout> Compute(DeclaredType type, Declaration owner);
  Layout OfVector(DeclaredType scalar, unsigned count) const;
  Layout OfMatrix(DeclaredType type) const;
  Layout ArrayOf(const Layout& element, unsigned count) const;
  std::optional<Layout> OfStruct(DeclaredType type);
  uint64_t Place(const Layout& member, uint64_t offset) const;

  Unit& unit_;
  Rule rule_;
  LayoutCache& storage_;
  llvm::DenseMap<const llvm::MDNode*, Layout> known_;
};

}  // namespace weft::lay_out_buffers

#endif  // PASSES_LAY_OUT_BUFFERS_LAYOUT_H_
