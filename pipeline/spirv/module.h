// A SPIR-V module as lists of instructions, one per section of the logical layout.

#ifndef PIPELINE_SPIRV_MODULE_H_
#define PIPELINE_SPIRV_MODULE_H_

#include <array>
#include <cstdint>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::spirv {

using Id = uint32_t;  // 0 is no id

struct Instruction {
  spv::Op opcode = spv::Op::OpNop;
  Id type = 0;
  Id result = 0;
  llvm::SmallVector<uint32_t, 4> operands;  // the words after the result

  bool operator==(const Instruction&) const = default;
};

enum class Section : uint8_t {
  kCapabilities,
  kExtensions,
  kImports,
  kMemoryModel,
  kEntryPoints,
  kExecutionModes,
  kSources,  // OpString, OpSource and their kin
  kNames,
  kAnnotations,
  kGlobals,    // types, constants and variables, each after what it uses
  kFunctions,  // from each OpFunction to its OpFunctionEnd, declarations first
};
inline constexpr size_t kSectionCount = static_cast<size_t>(Section::kFunctions) + 1;

struct Module {
  uint32_t version = 0x00010000;  // as in the header
  Id bound = 1;
  std::array<std::vector<Instruction>, kSectionCount> sections;

  Id NewId() { return bound++; }
  std::vector<Instruction>& operator[](Section section) {
    return sections[static_cast<size_t>(section)];
  }
  const std::vector<Instruction>& operator[](Section section) const {
    return sections[static_cast<size_t>(section)];
  }
  bool operator==(const Module&) const = default;
};

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_MODULE_H_
