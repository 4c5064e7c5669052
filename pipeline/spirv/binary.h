// Between a module's instructions and its words. Ids keep their numbers both ways.

#ifndef PIPELINE_SPIRV_BINARY_H_
#define PIPELINE_SPIRV_BINARY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/spirv/module.h"

namespace weft::spirv {

inline constexpr size_t kHeaderWords = 5;
inline constexpr size_t kMaxInstructionWords = 0xFFFF;
// The largest bound that Decode takes, since tables are indexed by id.
inline constexpr Id kMaxBound = 1 << 24;

inline size_t WordCount(const Instruction& instruction) {
  return 1 + (instruction.type != 0) + (instruction.result != 0) + instruction.operands.size();
}

// The earliest section that may hold an opcode.
Section FirstSection(spv::Op opcode);

// No instruction may be longer than kMaxInstructionWords.
std::vector<uint32_t> Encode(const Module& module);

// Checks the header and that each instruction has its words, but does not validate. An opcode that
// the grammar lacks has all its words as operands.
llvm::Expected<Module> Decode(llvm::ArrayRef<uint32_t> words);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_BINARY_H_
