// The memory of a program's tree, symbols and scopes, which all end together.

#ifndef PASSES_PARSE_HLSL_SYNTAX_ARENA_H_
#define PASSES_PARSE_HLSL_SYNTAX_ARENA_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "passes/parse_hlsl/syntax/journal.h"

namespace weft::hlsl {

struct Expr;
struct Stmt;
struct Template;

class Arena {
 public:
  explicit Arena(Journal& journal) : journal_(journal) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (const auto& [object, destroy] : destructors_) destroy(object);
  }

  template <typename T>
  T* New() {
    return Own(new (Allocate<T>(1)) T());
  }
  template <typename T>
  T* New(T value) {
    return Own(new (Allocate<T>(1)) T(std::move(value)));
  }

  // Of zeros.
  template <typename T>
  llvm::MutableArrayRef<T> NewArray(size_t size) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* array = Allocate<T>(size);
    std::uninitialized_value_construct_n(array, size);
    return {array, size};
  }

  // To a list of at most one, or one that this has made. That has room up to the next power of two,
  // and to fill it changes none of its earlier lengths.
  template <typename T>
  void Append(llvm::ArrayRef<T>& list, T element) {
    T* room = const_cast<T*>(list.data());
    if (list.empty() || std::has_single_bit(list.size())) {
      room = NewArray<T>(std::max<size_t>(2 * list.size(), 1)).data();
      std::ranges::copy(list, room);
    }
    room[list.size()] = element;
    list = {room, list.size() + 1};
  }

  template <typename Range>
  auto Copy(const Range& range) {
    using T = std::remove_cvref_t<decltype(*std::begin(range))>;
    static_assert(std::is_trivially_destructible_v<T>);
    const size_t size = std::size(range);
    T* copy = size == 0 ? nullptr : Allocate<T>(size);
    std::uninitialized_copy(std::begin(range), std::end(range), copy);
    return llvm::MutableArrayRef<T>(copy, size);
  }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kSlabBytes = 1 << 16;

  template <typename T>
  T* Own(T* object) {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      destructors_.emplace_back(object, [](void* dead) { static_cast<T*>(dead)->~T(); });
    }
    // A tree is its declaration's alone, and for templates see Journal::EnterInstance.
    if constexpr (!llvm::is_one_of<T, Expr, Stmt, Template>::value) journal_.Watch(*object);
    return object;
  }

  // LLVM's allocator also aligns and counts, which takes as long as it does to fill a node.
  template <typename T>
  T* Allocate(size_t count) {
    static_assert(alignof(T) <= kAlignment);
    const size_t bytes = llvm::alignToPowerOf2(count * sizeof(T), kAlignment);
    if (bytes > static_cast<size_t>(end_ - next_)) AddSlab(std::max(bytes, kSlabBytes));
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
  }
  [[gnu::noinline]] void AddSlab(size_t bytes) {
    next_ = slabs_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
    end_ = next_ + bytes;
  }

  Journal& journal_;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  std::vector<std::unique_ptr<std::byte[]>> slabs_;
  std::vector<std::pair<void*, void (*)(void*)>> destructors_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_ARENA_H_
