// IR from other compilers steps by byte offsets, reads a float as an integer and copies structs
// with memcpy. Logical SPIR-V can only name members and elements. This spells an access at a byte
// offset as typed accesses to the parts that it touches:
//
//   %p = getelementptr i8, ptr %pair, i64 4      %p = getelementptr {i32, float}, ptr %pair, 0, 1
//   %x = load i32, ptr %p                   =>   %f = load float, ptr %p
//                                                %x = bitcast float %f to i32

#ifndef PIPELINE_TRANSFORM_TYPED_MEMORY_H_
#define PIPELINE_TRANSFORM_TYPED_MEMORY_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/transform/byte_address.h"

namespace weft {

// An array or a vector.
struct Sequence {
  llvm::Type* element;
  uint64_t count;
  uint64_t stride;
};
std::optional<Sequence> AsPlainSequence(llvm::Type* type, const llvm::DataLayout& layout);

// How a producer of IR spells memory. By default its types are the memory's own.
struct Dialect {
  std::optional<Sequence> (*as_sequence)(llvm::Type*, const llvm::DataLayout&) = AsPlainSequence;
  // Whether a struct's element only takes up room, and is no member of the memory.
  bool (*is_padding)(llvm::Type*) = [](llvm::Type*) { return false; };
  // Other threads may write the rest of a scalar, so a part of one can only be written atomically.
  bool is_shared = false;
};

struct Memory {
  llvm::Value* pointer = nullptr;
  llvm::Type* type = nullptr;  // at `pointer`
  AccessPath path = {};        // to the part of it where offsets start
  llvm::Type* spelled = type;  // that part, as the dialect spells it
  Dialect dialect = {};
};

// Emits accesses to one memory. Each gives null or false where the offset fits no part.
class TypedMemory {
 public:
  TypedMemory(llvm::IRBuilderBase& builder, Memory memory);

  void set_volatile(bool is_volatile) { is_volatile_ = is_volatile; }
  // In a thread's own memory, lets an index with no known bound leave the member that it starts in.
  void DoubtIndices();

  llvm::Value* Load(const ByteOffset& offset, llvm::Type* type);
  bool Store(const ByteOffset& offset, llvm::Value* value);
  // The pointer to a part of exactly this type, or without one to the largest that starts there.
  llvm::Value* PointerTo(const ByteOffset& offset, llvm::Type* type = nullptr);
  // Replaces a load or a store. An atomic access cannot be split, so it only gets a typed pointer.
  bool Replace(llvm::Instruction& access, const ByteOffset& offset);

  // Covers `size` bytes with the largest parts that lie there. `value_at` gives their values, by
  // how far in they are. All are asked for before any is stored, so a copy may overlap its source.
  bool Fill(const ByteOffset& offset, uint64_t size,
            llvm::function_ref<llvm::Value*(uint64_t at, llvm::Type* type)> value_at);

 private:
  // The part that an offset falls in, and how far into it.
  struct Place {
    AccessPath path;
    llvm::Type* type;
    ByteOffset rest;
  };

  std::optional<Place> Find(const ByteOffset& offset, llvm::Type* wanted, uint64_t room = 0);
  std::optional<Place> FindWhole(const ByteOffset& offset, llvm::Type* type);
  bool StaysWithin(const ByteOffset& offset, uint64_t size, uint64_t outermost) const;
  int64_t SizeOfUncertainStruct(ByteOffset offset);
  int64_t LengthOfRun(int64_t at, int64_t step, int64_t size) const;
  bool ForEachCandidate(const ByteOffset& offset, int64_t period, llvm::Type* type,
                        llvm::function_ref<bool(const ByteOffset&, llvm::Value* is_here)> visit);
  llvm::Value* TakeElement(ByteOffset& rest, const Sequence& sequence);
  unsigned ComponentsPerScalar(const ByteOffset& offset, llvm::Type* type);
  llvm::Value* AddressOf(const Place& place);
  uint64_t SizeOf(llvm::Type* type) const { return layout_.getTypeStoreSize(type); }
  bool ForEachPart(llvm::Type* type, llvm::function_ref<bool(unsigned index, uint64_t at)> visit);
  bool ForEachScalar(const ByteOffset& offset, uint64_t size,
                     llvm::function_ref<bool(const Place&, uint64_t at, uint64_t length)> visit);
  llvm::Value* LoadScalar(const ByteOffset& offset, llvm::Type* type);
  bool StoreWithin(const Place& place, llvm::Value* bits, uint64_t length);
  bool StoreScalar(const ByteOffset& offset, llvm::Value* value);

  llvm::IRBuilderBase& builder_;
  const llvm::DataLayout& layout_;
  Memory memory_;
  unsigned pieces_ = 0;
  bool is_volatile_ = false;
  bool doubts_indices_ = false;
};

// The type of the memory at a pointer that no `getelementptr` made, or null.
using RootType = llvm::function_ref<llvm::Type*(llvm::Value* root)>;

// Replaces a load, store, atomic, memcpy, memmove or memset by typed accesses, if it can.
bool RetypeAccess(llvm::Instruction& access, RootType root_type);

struct TypedPlace {
  TypedMemory memory;
  ByteOffset offset;
};

// The same, for a caller that knows better where a pointer leads.
using PlaceFinder =
    llvm::function_ref<std::optional<TypedPlace>(llvm::IRBuilderBase&, llvm::Value* pointer)>;
bool RetypeAccessAt(llvm::Instruction& access, PlaceFinder place_of);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_TYPED_MEMORY_H_
