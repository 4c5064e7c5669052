#include "passes/emit/limits.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "llvm/ADT/Twine.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/lines.h"

namespace weft::passes {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::OperandAt;
using spv::Op;

class Checker {
 public:
  Checker(Unit& unit, const spirv::Definitions& definitions)
      : unit_(unit), definitions_(definitions), depths_(unit.spirv.bound) {}

  bool Check(const Instruction& instruction) {
    at_ = &instruction;
    return CheckOpcode(instruction) &&
           Within(spirv::WordCount(instruction), spirv::kMaxInstructionWords,
                  "words in one instruction");
  }

 private:
  bool CheckOpcode(const Instruction& instruction) {
    const size_t size = std::max<size_t>(instruction.operands.size(), 1);
    switch (instruction.opcode) {
      case Op::OpTypeStruct:
        return Within(size, 16383, "members in a struct") &&
               Within(NestStruct(instruction), 255, "levels of nested structs");
      case Op::OpTypeFunction:
        return Within(size - 1, 255, "parameters of a function");
      case Op::OpConstantComposite:
      case Op::OpCompositeConstruct:
        return Within(size, spirv::kMaxInstructionWords - 3, "elements in an array's value");
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain:
      case Op::OpCompositeExtract:
        return Within(size - 1, 255, "indices in one access");
      case Op::OpFunction:
        locals_ = 0;
        return true;
      case Op::OpVariable:
        return OperandAt<spv::StorageClass>(instruction, 0) == spv::StorageClass::Function
                   ? Within(++locals_, 524287, "local variables")
                   : Within(++globals_, 65535, "global variables");
      case Op::OpLabel:
        depth_ = Depth(instruction.result);
        return true;
      case Op::OpSelectionMerge:
      case Op::OpLoopMerge:
        Reach(OperandAt(instruction, 0));
        ++depth_;
        return Within(depth_, 1023, "levels of nested control flow");
      case Op::OpBranch:
      case Op::OpBranchConditional:
      case Op::OpSwitch:
        return CheckBranch(instruction);
      default:
        return true;
    }
  }

  bool CheckBranch(const Instruction& branch) {
    size_t ids = 0;
    spirv::ForEachId(branch, definitions_, [&](size_t index) {
      if (ids++ != 0 || branch.opcode == Op::OpBranch) Reach(branch.operands[index]);
    });
    return ids < 2 || Within(ids - 2, 16383, "cases in a switch");
  }

  uint32_t NestStruct(const Instruction& type) {
    uint32_t deepest = 0;
    for (const Id member : type.operands) deepest = std::max(deepest, Depth(member));
    depth_ = deepest + 1;
    Reach(type.result);
    return depth_;
  }

  // A header comes before its construct, so a merge block has its depth before a break reaches it.
  void Reach(Id id) {
    if (id < depths_.size() && depths_[id] == 0) depths_[id] = depth_ + 1;
  }
  uint32_t Depth(Id id) const { return id < depths_.size() && depths_[id] ? depths_[id] - 1 : 0; }

  bool Within(size_t count, size_t limit, const char* what) {
    if (count <= limit) return true;
    unit_.Error(
        spirv::Locate(unit_.spirv, *at_),
        llvm::Twine(count) + " " + what + " are over SPIR-V's limit of " + llvm::Twine(limit));
    return false;
  }

  Unit& unit_;
  const spirv::Definitions& definitions_;
  const Instruction* at_ = nullptr;
  std::vector<uint32_t> depths_;  // of each struct and label, plus one; 0 until known
  uint32_t depth_ = 0;
  size_t locals_ = 0;
  size_t globals_ = 0;
};

}  // namespace

bool CheckLimits(Unit& unit, const spirv::Definitions& definitions) {
  Checker checker(unit, definitions);
  for (const auto& section : unit.spirv.sections) {
    for (const Instruction& instruction : section) {
      if (!checker.Check(instruction)) return false;
    }
  }
  return true;
}

}  // namespace weft::passes
