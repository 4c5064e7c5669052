// The memory of a program's tree, symbols and scopes, which all end together.

#ifndef PASSES_PARSE_HLSL_SYNTAX_ARENA_H_
#define PASSES_PARSE_HLSL_SYNTAX_ARENA_H_

#include <algorithm>
#include <bit>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Allocator.h"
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
  T* New(T value = T()) {
    T* object = new (memory_.Allocate<T>()) T(std::move(value));
    if constexpr (!std::is_trivially_destructible_v<T>) {
      destructors_.emplace_back(object, [](void* dead) { static_cast<T*>(dead)->~T(); });
    }
    // A tree is its declaration's alone, and for templates see Journal::EnterInstance.
    if constexpr (!llvm::is_one_of<T, Expr, Stmt, Template>::value) journal_.Watch(*object);
    return object;
  }

  // Of zeros.
  template <typename T>
  llvm::MutableArrayRef<T> NewArray(size_t size) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* array = memory_.Allocate<T>(size);
    std::uninitialized_value_construct_n(array, size);
    return {array, size};
  }

  // To a list that only this has added to. It has room up to the next power of two, and to fill
  // that changes none of its earlier lengths.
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
    T* copy = size == 0 ? nullptr : memory_.Allocate<T>(size);
    std::uninitialized_copy(std::begin(range), std::end(range), copy);
    return llvm::MutableArrayRef<T>(copy, size);
  }

 private:
  Journal& journal_;
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> memory_;
  std::vector<std::pair<void*, void (*)(void*)>> destructors_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_ARENA_H_
