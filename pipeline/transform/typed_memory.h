// IR from other compilers steps by byte offsets, reads a float as an integer and copies structs
// with memcpy. Logical SPIR-V can only name members and elements. This spells an access at a byte
// offset as typed accesses to the parts that it touches:
//
//   %p = getelementptr i8, ptr %pair, i64 4      %p = getelementptr {i32, float}, ptr %pair, 0, 1
//   %x = load i32, ptr %p                   =>   %f = load float, ptr %p
//                                                %x = bitcast float %f to i32
//
// An offset is somewhere in its memory, and no more is taken for granted. Where it may fall in
// several members of a struct, the access chooses among them at run time.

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

// How an access chooses among members. Without branches it reaches them all and selects, which an
// atomic or volatile access cannot, nor a write to memory that threads share.
enum class Choosing : uint8_t { kByBranches, kBySelects };

// Emits accesses to one memory. Each gives null or false where the offset fits no part.
class TypedMemory {
 public:
  TypedMemory(llvm::IRBuilderBase& builder, Memory memory);

  void set_volatile(bool is_volatile) { is_volatile_ = is_volatile; }
  void set_choosing(Choosing choosing) { choosing_ = choosing; }

  llvm::Value* Load(const ByteOffset& offset, llvm::Type* type);
  bool Store(const ByteOffset& offset, llvm::Value* value);
  // The pointer to a part of exactly this type, or without one to the largest that starts there.
  llvm::Value* PointerTo(const ByteOffset& offset, llvm::Type* type = nullptr);
  // Replaces a load or a store, or an atomic access, which cannot be split.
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
    llvm::Type* spelled;
    ByteOffset rest;
    // Unless 0, only run time tells where in so many bytes `rest` is: in which member of this
    // struct, or whether in this element or the padding after it.
    int64_t open_size = 0;
  };

  // A member, and the offsets of the first and last access that would lie wholly in it.
  struct Arm {
    std::optional<unsigned> member;  // nothing for the whole place
    llvm::Type* spelled;
    int64_t start, first, last;
  };
  struct Fork {
    llvm::SmallVector<Arm, 4> arms;
    int64_t step = 1;        // between two offsets that an access can have
    bool may_miss = false;   // it may lie wholly in padding
    bool may_cross = false;  // it may lie partly in a member, and in no arm
  };

  using Action = llvm::function_ref<bool()>;
  using ActionAt = llvm::function_ref<bool(const ByteOffset&)>;
  using ScalarVisitor = llvm::function_ref<bool(const Place&, uint64_t at, uint64_t length)>;

  std::optional<Place> Find(const ByteOffset& offset, llvm::Type* wanted, uint64_t room = 0);
  bool EnterMember(Place& place);
  unsigned ComponentsPerScalar(const ByteOffset& offset, llvm::Type* type);
  llvm::Value* AddressOf(const Place& place);
  uint64_t SizeOf(llvm::Type* type) const { return layout_.getTypeStoreSize(type); }
  uint64_t BytesLeft(const Place& place) const;
  bool ForEachPart(llvm::Type* type, llvm::function_ref<bool(unsigned index, uint64_t at)> visit);
  bool ForEachScalar(const ByteOffset& offset, uint64_t at, uint64_t end, llvm::Value*& result,
                     ScalarVisitor visit);
  llvm::Value* LoadParts(const ByteOffset& offset, llvm::Type* type);
  llvm::Value* LoadScalar(const ByteOffset& offset, llvm::Type* type);
  bool StoreParts(const ByteOffset& offset, llvm::Value* value);
  bool StoreWithin(const Place& place, llvm::Value* bits, uint64_t length);
  bool StoreScalar(const ByteOffset& offset, llvm::Value* value);
  bool CopyAtomic(llvm::Instruction& access, const ByteOffset& offset, llvm::Value*& result);

  // These are in member_choices.cc. An action may set `result`, unless that is null, and afterwards
  // it holds what the action that ran has left there.
  Fork ForkAt(const Place& place, uint64_t size) const;
  // Runs `inside` with the member that holds all of an access for the memory, and otherwise
  // `across`.
  bool Choose(const Place& place, uint64_t size, llvm::Value*& result, ActionAt inside,
              Action across);
  bool ChooseArm(const Place& place, const Fork& fork, llvm::ArrayRef<Arm> arms, llvm::Value* bytes,
                 llvm::Value*& result, ActionAt inside);
  bool If(llvm::Value* condition, llvm::Value*& result, Action then, Action otherwise);
  bool Write(const Place& place, llvm::Value* value);

  llvm::IRBuilderBase& builder_;
  const llvm::DataLayout& layout_;
  Memory memory_;
  Choosing choosing_ = Choosing::kBySelects;
  unsigned pieces_ = 0;
  bool is_volatile_ = false;
  bool keeps_type_ = false;       // the access promises to reach no scalar of another type
  bool is_chosen_ = false;        // this is one arm of several
  llvm::Value* guard_ = nullptr;  // without branches, whether it is the arm that counts
};

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_TYPED_MEMORY_H_
