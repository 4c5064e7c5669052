// Sizes, offsets and strides in a buffer, by each of the rules that DXC has. This is arithmetic on
// extents and knows no types, so the front end and the passes each walk their own and ask here.
//
//   struct { float a; float3 b; float c[2]; }      a   b   c   size
//   constant buffer                                0   4   16  48
//   constant buffer, -fvk-use-dx-layout            0   4   16  36
//   structured buffer, -fvk-use-gl-layout          0   16  28  48

#ifndef PIPELINE_LAYOUT_LAYOUT_H_
#define PIPELINE_LAYOUT_LAYOUT_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "pipeline/core/options.h"

namespace weft::layout {

inline constexpr uint64_t kRegisterSize = 16;

struct Rules {
  bool aligns_vectors = false;     // a vector of 2, 3 or 4 is aligned like 2, 4 or 4 scalars
  bool relaxes_vectors = false;    // but as a member it need only stay within a register
  bool aligns_aggregates = false;  // arrays, matrices and structs start a register
  bool packs_tails = false;        // the padding at the end of those is free for the next member
};

// As C packs, and as `sizeof` counts.
inline constexpr Rules kPacked = {};

enum class Usage : uint8_t { kConstantBuffer, kTextureBuffer, kStorageBuffer, kNodeRecord };
Rules RulesFor(LayoutRules flag, Usage usage);

// The room that a value takes, in bytes.
struct Extent {
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t stride = 0;     // between an array's elements, or a matrix's rows or columns
  uint64_t component = 0;  // the size of a scalar, or of those of a vector
};

// A bool, which is one bit wide, takes four bytes.
Extent OfScalar(unsigned bits);
Extent OfVector(Rules rules, Extent scalar, unsigned count);
// `vectors` rows or columns of `length` scalars each. Without a stride it lies as one vector does.
Extent OfMatrix(Rules rules, Extent scalar, unsigned vectors, unsigned length);
Extent OfArray(Rules rules, Extent element, uint64_t count);

struct Member {
  Extent extent;
  std::optional<uint64_t> chosen_offset = std::nullopt;  // the next member follows this one
  // Members are placed from the least rank to the greatest, and otherwise in their order.
  uint64_t rank = UINT64_MAX;
};

struct StructLayout {
  Extent extent;
  llvm::SmallVector<uint64_t, 16> offsets;  // of each member
};
StructLayout OfStruct(Rules rules, llvm::ArrayRef<Member> members);

// Whether a vector at `offset` would cross into another register.
bool Straddles(Extent vector, uint64_t offset);

}  // namespace weft::layout

#endif  // PIPELINE_LAYOUT_LAYOUT_H_
