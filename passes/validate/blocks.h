// The blocks of a SPIR-V function, and the edges between them.

#ifndef PASSES_VALIDATE_BLOCKS_H_
#define PASSES_VALIDATE_BLOCKS_H_

#include <functional>
#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/operands.h"

namespace weft::validate {

using spirv::Definitions;
using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spirv::OperandAt;
using spirv::Section;

// Whether `instruction` is one of these, and not just equal to one.
inline bool IsAmong(const Instruction& instruction, llvm::ArrayRef<Instruction> instructions) {
  const std::less<> before;
  return !before(&instruction, instructions.begin()) && before(&instruction, instructions.end());
}

inline bool IsVariable(const Instruction& instruction) {
  return instruction.opcode == spv::Op::OpVariable ||
         instruction.opcode == spv::Op::OpUntypedVariableKHR;
}

// Blocks are numbered in the order of the binary.
using BlockNumber = int;
inline constexpr BlockNumber kNoBlock = -1;

struct Block {
  const Instruction& terminator() const { return ending.back(); }

  const Instruction* label = nullptr;
  llvm::ArrayRef<Instruction> body;
  llvm::ArrayRef<Instruction> ending;  // the merge instruction, if there is one, and the terminator

  BlockNumber merge = kNoBlock;
  BlockNumber continue_target = kNoBlock;
  llvm::SmallVector<BlockNumber, 2> targets;       // as the terminator lists them
  llvm::SmallVector<BlockNumber, 2> predecessors;  // each once, in order
};

class Blocks {
 public:
  // `function` runs from OpFunction to OpFunctionEnd. Gives nothing if a block has no terminator,
  // leads to something other than a block of this function, or to one block on both sides.
  static std::optional<Blocks> Of(llvm::ArrayRef<Instruction> function,
                                  const Definitions& definitions);

  BlockNumber size() const { return static_cast<BlockNumber>(blocks_.size()); }
  const Block& operator[](BlockNumber number) const { return blocks_[number]; }
  auto begin() const { return blocks_.begin(); }
  auto end() const { return blocks_.end(); }

  // What comes before the first block: OpFunction and the parameters.
  llvm::ArrayRef<Instruction> head() const { return head_; }

  // The block that holds an instruction, the first for a parameter, and kNoBlock for anything else.
  BlockNumber Around(const Instruction& instruction) const;
  // The block that has this label, or kNoBlock.
  BlockNumber Labelled(const Instruction& label) const {
    return label.opcode == spv::Op::OpLabel ? Around(label) : kNoBlock;
  }

 private:
  bool Add(llvm::ArrayRef<Instruction> instructions);
  bool Link(BlockNumber number, const Definitions& definitions);

  llvm::ArrayRef<Instruction> head_;
  std::vector<Block> blocks_;
  std::vector<BlockNumber> around_;  // by place in the function
};

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_BLOCKS_H_
