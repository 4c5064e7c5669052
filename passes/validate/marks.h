// What a module's decorations say of each id, as far as weft's own rules understand them.

#ifndef PASSES_VALIDATE_MARKS_H_
#define PASSES_VALIDATE_MARKS_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "passes/validate/blocks.h"

namespace weft::validate {

class Marks {
 public:
  enum Bit : uint16_t {
    // On a function's values. These ask nothing of the values' users.
    kRelaxed = 1 << 0,  // on members too
    kNoContraction = 1 << 1,
    kNonUniform = 1 << 2,
    // On types.
    kBlock = 1 << 3,
    kBufferBlock = 1 << 4,
    kArrayStride = 1 << 5,
    // On members.
    kOffset = 1 << 6,
    kMatrixStride = 1 << 7,
    kRowMajor = 1 << 8,
    kColumnMajor = 1 << 9,
    kNonWritable = 1 << 10,
    // Something else says something of it, so the validator must see it as it is.
    kSingledOut = 1 << 11,
  };

  struct Member {
    uint32_t offset = 0;
    uint32_t matrix_stride = 0;
    uint16_t bits = 0;
  };

  Marks(const Module& module, const Definitions& definitions);

  // False for an annotation that has no bit here, or that repeats one.
  bool Read(const Instruction& annotation);
  void SingleOut(Id id) { ids_[id].bits |= kSingledOut; }

  // These take only ids that are defined.
  uint16_t operator[](Id id) const { return ids_[id].bits; }
  bool IsSingledOut(Id id) const { return (ids_[id].bits & kSingledOut) != 0; }
  uint32_t ArrayStride(Id array) const { return ids_[array].number; }
  // Empty if no member has a decoration.
  llvm::ArrayRef<Member> Members(const Instruction& type) const;

 private:
  struct Whole {
    uint32_t number = 0;  // an array's stride, or where a struct's members end in `members_`
    uint16_t bits = 0;
  };

  bool ReadOfWhole(const Instruction& target, llvm::ArrayRef<uint32_t> words);
  bool ReadOfMember(const Instruction& type, uint32_t index, llvm::ArrayRef<uint32_t> words);

  const llvm::ArrayRef<Instruction> functions_;
  const Definitions& definitions_;
  std::vector<Whole> ids_;
  std::vector<Member> members_;
};

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_MARKS_H_
