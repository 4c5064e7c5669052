#include "pipeline/layout/layout.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/layout/long_vectors.h"

namespace weft::layout {
namespace {

// The first offset from `free` on that suits a member.
uint64_t Place(Rules rules, Extent member, uint64_t free) {
  if (!rules.relaxes_vectors || member.component == 0) return llvm::alignTo(free, member.alignment);
  free = llvm::alignTo(free, member.component <= 4 ? member.component : member.alignment);
  return Straddles(member, free) ? llvm::alignTo(free, kRegisterSize) : free;
}

}  // namespace

Rules RulesFor(LayoutRules flag, Usage usage) {
  if (usage == Usage::kNodeRecord) return kPacked;
  const bool is_constant = usage == Usage::kConstantBuffer;
  switch (flag) {
    case LayoutRules::kDefault:
      return {.aligns_vectors = true, .relaxes_vectors = true, .aligns_aggregates = is_constant};
    case LayoutRules::kGl:
      return {.aligns_vectors = true, .aligns_aggregates = is_constant};
    case LayoutRules::kDx:
      if (usage == Usage::kStorageBuffer) break;
      return {.relaxes_vectors = true, .aligns_aggregates = true, .packs_tails = true};
    case LayoutRules::kScalar:
      break;
  }
  return kPacked;
}

Extent OfScalar(unsigned bits) {
  const uint64_t size = bits < 8 ? 4 : bits / 8;
  return {.size = size, .alignment = size, .component = size};
}

Extent OfVector(Rules rules, Extent scalar, unsigned count) {
  if (count > kMaxShortVector) return OfArray(rules, scalar, count);
  return {.size = count * scalar.size,
          .alignment = scalar.size * (rules.aligns_vectors ? std::bit_ceil(count) : 1),
          .component = scalar.size};
}

Extent OfMatrix(Rules rules, Extent scalar, unsigned vectors, unsigned length) {
  // One row or column is a vector, but takes a register for each scalar if it lies across them.
  if (vectors == 1 || (length == 1 && !rules.packs_tails)) {
    return OfVector(rules, scalar, vectors * length);
  }
  Extent matrix = OfArray(rules, OfVector(rules, scalar, length), vectors);
  // DXC aligns a matrix of doubles to the two registers that one of its vectors may take.
  if (rules.packs_tails) matrix.alignment = matrix.stride;
  return matrix;
}

Extent OfArray(Rules rules, Extent element, uint64_t count) {
  assert(element.alignment != 0);
  Extent array;
  array.alignment = llvm::alignTo(element.alignment, rules.aligns_aggregates ? kRegisterSize : 1);
  // SPIR-V has no stride of zero.
  array.stride = llvm::alignTo(element.size != 0 ? element.size : 4, array.alignment);
  array.size = array.stride * count;
  if (rules.packs_tails && count != 0 && element.size != 0) {
    array.size -= array.stride - element.size;
  }
  return array;
}

StructLayout OfStruct(Rules rules, llvm::ArrayRef<Member> members) {
  auto order = llvm::to_vector<16>(llvm::seq(members.size()));
  if (!std::ranges::is_sorted(members, {}, &Member::rank)) {
    std::ranges::stable_sort(order, {}, [&](size_t index) { return members[index].rank; });
  }
  StructLayout result;
  Extent& whole = result.extent;
  whole.alignment = rules.aligns_aggregates ? kRegisterSize : 1;
  result.offsets.resize(members.size());
  uint64_t free = 0;
  for (const size_t index : order) {
    const Member& member = members[index];
    result.offsets[index] = member.chosen_offset.value_or(Place(rules, member.extent, free));
    free = result.offsets[index] + member.extent.size;
    whole.size = std::max(whole.size, free);
    whole.alignment = std::max(whole.alignment, member.extent.alignment);
  }
  if (!rules.packs_tails) whole.size = llvm::alignTo(whole.size, whole.alignment);
  return result;
}

bool Straddles(Extent vector, uint64_t offset) {
  const uint64_t within = offset % kRegisterSize;
  return within != 0 && within + vector.size > kRegisterSize;
}

}  // namespace weft::layout
