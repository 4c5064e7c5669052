// Arrays of plain structs, one after another in a string of bytes, for reading in place. The bytes
// are those of this machine and this build, and the reader trusts them.

#ifndef PIPELINE_SUPPORT_PACKED_ARRAYS_H_
#define PIPELINE_SUPPORT_PACKED_ARRAYS_H_

#include <cstdint>
#include <string>
#include <type_traits>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

namespace weft {

// Each array follows its length, and is padded to the size of that.
template <typename... T>
std::string PackArrays(llvm::ArrayRef<T>... arrays) {
  static_assert((std::has_unique_object_representations_v<T> && ...), "padding would be garbage");
  std::string bytes;
  bytes.reserve(((2 * sizeof(uint64_t) + arrays.size() * sizeof(T)) + ...));
  const auto append = [&](const auto& array) {
    const uint64_t length = array.size();
    bytes.append(reinterpret_cast<const char*>(&length), sizeof(length));
    bytes.append(reinterpret_cast<const char*>(array.begin()),
                 reinterpret_cast<const char*>(array.end()));
    bytes.resize(llvm::alignTo(bytes.size(), sizeof(length)));
  };
  (append(arrays), ...);
  return bytes;
}

// The arrays point into `bytes`, which must be aligned for `uint64_t`.
template <typename... T>
void UnpackArrays(llvm::StringRef bytes, llvm::ArrayRef<T>&... arrays) {
  const auto take = [&]<typename Element>(llvm::ArrayRef<Element>& array) {
    const auto* length = reinterpret_cast<const uint64_t*>(bytes.data());
    array = {reinterpret_cast<const Element*>(length + 1), *length};
    bytes = bytes.drop_front(
        llvm::alignTo(sizeof(*length) + *length * sizeof(Element), sizeof(*length)));
  };
  (take(arrays), ...);
}

}  // namespace weft

#endif  // PIPELINE_SUPPORT_PACKED_ARRAYS_H_
