// Vulkan's rules for offsets and strides, as a check that takes each member once. It shares nothing
// with pipeline/layout, whose results it checks.

#ifndef PASSES_VALIDATE_EXTENTS_H_
#define PASSES_VALIDATE_EXTENTS_H_

#include <cstdint>

#include "pipeline/spirv/validation.h"

namespace weft::validate {

// The room that a type takes. The default is that of one that breaks a rule.
struct Extent {
  bool Fits() const { return (starts & 1) != 0; }

  uint32_t size = 0;
  uint32_t reach = 0;     // the size, with the padding in which no member may follow
  uint8_t alignment = 1;  // of an array of it, or a struct around it
  uint8_t step = 1;       // what its offset must be a multiple of
  uint16_t starts = 0;    // bit n says that it may start n bytes after a multiple of 16
};

class BufferRules {
 public:
  BufferRules(spirv::BlockLayout layout, bool is_uniform);

  Extent Vector(uint32_t scalar_bytes, uint32_t count) const;
  // `count` vectors of `length` scalars lie in memory.
  Extent Matrix(uint32_t scalar_bytes, uint32_t count, uint32_t length, uint32_t stride,
                bool is_row_major) const;
  // A count of 0 is for a runtime array.
  Extent Array(Extent element, uint32_t count, uint32_t stride) const;

  // A struct is empty until its members are added, in the order of their offsets, and closed.
  static Extent Open();
  static void AddMember(Extent& whole, Extent member, uint32_t offset);
  Extent Close(Extent whole) const;

  bool operator==(const BufferRules&) const = default;

 private:
  bool is_scalar_;
  bool is_relaxed_;
  uint8_t least_alignment_;  // of a matrix, array or struct
};

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_EXTENTS_H_
