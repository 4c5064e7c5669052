#include "pipeline/spirv/lines.h"

#include <string>

#include "llvm/ADT/DenseSet.h"
#include "pipeline/spirv/operands.h"

namespace weft::spirv {

Location Locate(const Module& module, const Instruction& instruction) {
  using spv::Op;
  const Definitions definitions(module);
  // The ids whose uses stand for the instruction: its result, or else what it describes.
  llvm::DenseSet<uint64_t> related;
  const Entry* entry = FindOpcode(instruction.opcode);
  const InstructionClass kind = entry ? entry->instruction_class : InstructionClass::kReserved;
  if (kind == InstructionClass::kAnnotation || kind == InstructionClass::kModeSetting) {
    related.insert(OperandAt(instruction, instruction.opcode == Op::OpEntryPoint ? 1 : 0));
    related.erase(0);
  }

  for (const Section section : {Section::kGlobals, Section::kFunctions}) {
    const Instruction* line = nullptr;
    bool wants_next_line = false;
    for (const Instruction& it : module[section]) {
      if (it.opcode == Op::OpLine) line = &it;
      bool hit = &it == &instruction || wants_next_line;
      if (!hit && !related.empty()) {
        hit = related.contains(it.type) || related.contains(it.result);
        ForEachId(it, definitions, [&](size_t i) { hit |= related.contains(it.operands[i]); });
      }
      if (!hit) continue;
      if (it.result != 0) related.insert(it.result);
      const bool is_code = section == Section::kFunctions;
      if (line && (is_code || (it.opcode == Op::OpVariable && line + 1 == &it))) {
        return {std::string(StringAt(definitions[OperandAt(*line, 0)], 0)), OperandAt(*line, 1),
                OperandAt(*line, 2)};
      }
      wants_next_line = is_code;
    }
  }
  return {};
}

}  // namespace weft::spirv
