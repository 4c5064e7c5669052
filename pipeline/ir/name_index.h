// Finds a table's row by its name. It is built by the compiler, so it costs nothing until read.

#ifndef PIPELINE_IR_NAME_INDEX_H_
#define PIPELINE_IR_NAME_INDEX_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace weft {

// `kRows` is an array of structs with a `name`.
template <const auto& kRows>
class NameIndex {
 public:
  // The first row with this name, or null.
  static auto Find(std::string_view name) -> decltype(&kRows[0]) {
    for (size_t slot = Hash(name); kSlots[slot] != 0; slot = (slot + 1) % kSize) {
      const auto& row = kRows[kSlots[slot] - 1];
      if (std::string_view(row.name) == name) return &row;
    }
    return nullptr;
  }

 private:
  static constexpr size_t kSize = std::bit_ceil(2 * std::size(kRows));

  // Names share their beginnings, so a few later characters tell most apart.
  static constexpr size_t Hash(std::string_view name) {
    const size_t size = name.size();
    if (size == 0) return 0;
    const auto at = [&](size_t index) -> uint32_t { return static_cast<uint8_t>(name[index]); };
    const uint32_t sample =
        size + (at(size - 1) << 8) + (at(size / 2) << 16) + (at(size * 3 / 4) << 24);
    return sample * 0x9E3779B1U >> (32 - std::countr_zero(kSize));
  }

  // One more than a row's index, or 0.
  static constexpr std::array<uint16_t, kSize> kSlots = [] {
    std::array<uint16_t, kSize> slots = {};
    for (size_t row = 0; row < std::size(kRows); ++row) {
      size_t slot = Hash(kRows[row].name);
      while (slots[slot] != 0) slot = (slot + 1) % kSize;
      slots[slot] = row + 1;
    }
    return slots;
  }();
};

}  // namespace weft

#endif  // PIPELINE_IR_NAME_INDEX_H_
