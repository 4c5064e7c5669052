#include "passes/select_instructions/debug_info.h"

#include <utility>

namespace weft::selection {

Id DebugInfo::FileName(const llvm::DIFile* file) {
  Id& id = file_names_[file];
  if (id == 0) id = builder_.String(file != nullptr ? file->getFilename() : "");
  return id;
}

void DebugInfo::AddFunction(std::vector<Code::Line> lines) {
  std::vector<spirv::Instruction>& out = builder_.module()[Section::kFunctions];
  const llvm::DILocation* current = nullptr;
  bool after_merge = false;
  for (Code::Line& line : lines) {
    const Op opcode = line.instruction.opcode;
    const llvm::DILocation* location = line.location;
    if (opcode == Op::OpLabel) current = nullptr;
    if (location != nullptr && location != current && location->getLine() != 0 && !after_merge &&
        opcode != Op::OpPhi) {
      out.push_back({.opcode = Op::OpLine,
                     .operands = {FileName(location->getFile()), location->getLine(),
                                  location->getColumn()}});
      current = location;
    }
    after_merge = opcode == Op::OpSelectionMerge || opcode == Op::OpLoopMerge;
    out.push_back(std::move(line.instruction));
  }
}

}  // namespace weft::selection
