#include "pipeline/spirv/renumber.h"

#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/operands.h"

namespace weft::spirv {

std::optional<std::vector<uint32_t>> EncodeRenumbered(const Module& module) {
  std::vector<Id> numbers(module.bound);
  Id bound = 1;
  for (const auto& section : module.sections) {
    for (const Instruction& it : section) {
      if (it.result != 0 && it.result < module.bound) numbers[it.result] = bound++;
    }
  }

  const Definitions definitions(module);
  std::vector<uint32_t> words = Encode(module);
  words[kBoundWord] = bound;
  const auto renumber = [&](uint32_t& id) { id = id < numbers.size() ? numbers[id] : 0; };
  uint32_t* next = words.data() + kHeaderWords;
  for (const auto& section : module.sections) {
    for (const Instruction& it : section) {
      ++next;
      if (it.type != 0) renumber(*next++);
      if (it.result != 0) renumber(*next++);
      const size_t explained =
          ForEachId(it, definitions, [&](size_t index) { renumber(next[index]); });
      if (explained != it.operands.size() || !FindOpcode(it.opcode)) return std::nullopt;
      next += explained;
    }
  }
  return words;
}

}  // namespace weft::spirv
