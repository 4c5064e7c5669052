#include "passes/validate/extents.h"

#include <algorithm>
#include <bit>

#include "llvm/Support/MathExtras.h"

namespace weft::validate {
namespace {

constexpr uint32_t kRow = 16;
constexpr uint16_t kAnywhere = 0xFFFF;
// Keeps every sum within the 32 bits that SPIRV-Tools counts in.
constexpr uint64_t kMaxSize = 0xFFFFFF00;

// Where a whole may start, if a part of it that lies at `offset` may start at `starts`.
uint16_t StartsAround(uint16_t starts, uint32_t offset) {
  return std::rotr(starts, static_cast<int>(offset % kRow));
}

}  // namespace

BufferRules::BufferRules(spirv::BlockLayout layout, bool is_uniform)
    : is_scalar_(layout == spirv::BlockLayout::kScalar),
      is_relaxed_(layout == spirv::BlockLayout::kRelaxed),
      least_alignment_(is_uniform && !is_scalar_ ? kRow : 1) {}

Extent BufferRules::Vector(uint32_t scalar_bytes, uint32_t count) const {
  const uint32_t size = scalar_bytes * count;
  const uint8_t alignment = is_scalar_ ? scalar_bytes : std::bit_ceil(size);
  if (!is_relaxed_) return {size, size, alignment, alignment, kAnywhere};
  // It may lie anywhere within a row, and one that is longer must start one.
  const uint16_t starts = (2U << (kRow - std::min(size, kRow))) - 1;
  return {size, size, alignment, static_cast<uint8_t>(scalar_bytes), starts};
}

Extent BufferRules::Matrix(uint32_t scalar_bytes, uint32_t count, uint32_t length, uint32_t stride,
                           bool is_row_major) const {
  const Extent vector = Vector(scalar_bytes, length);
  const uint8_t alignment = std::max(vector.alignment, least_alignment_);
  if (stride < vector.size || stride % alignment != 0 || stride > kMaxSize / count) return {};
  const uint32_t size = (count - 1) * stride + (is_row_major ? vector.size : stride);
  return {size, size, alignment, alignment, kAnywhere};
}

Extent BufferRules::Array(Extent element, uint32_t count, uint32_t stride) const {
  const uint8_t alignment = std::max(element.alignment, least_alignment_);
  if (stride == 0 || stride < element.size || stride % alignment != 0 ||
      uint64_t{stride} * std::max(count, 1U) > kMaxSize) {
    return {};
  }
  Extent array = {.size = count == 0 ? 0 : (count - 1) * stride + element.size,
                  .alignment = alignment,
                  .starts = element.starts};
  for (uint32_t i = 1; i < (count == 0 ? kRow : count) && i * stride % kRow != 0; ++i) {
    array.starts &= StartsAround(element.starts, i * stride);
  }
  return Close(array);
}

Extent BufferRules::Open() { return {.starts = kAnywhere}; }

void BufferRules::AddMember(Extent& whole, Extent member, uint32_t offset) {
  if (offset < whole.reach || offset % member.step != 0 ||
      uint64_t{offset} + member.size > kMaxSize) {
    whole.starts = 0;
    return;
  }
  whole.size = offset + member.size;
  whole.reach = offset + member.reach;
  whole.alignment = std::max(whole.alignment, member.alignment);
  whole.starts &= StartsAround(member.starts, offset);
}

Extent BufferRules::Close(Extent whole) const {
  whole.step = whole.alignment = std::max(whole.alignment, least_alignment_);
  whole.reach = is_scalar_ ? whole.size : llvm::alignToPowerOf2(whole.size, whole.alignment);
  return whole;
}

}  // namespace weft::validate
