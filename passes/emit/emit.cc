// Turns a module's instructions into its binary. The source lines that served the passes before
// go, unless debug information is wanted, and the ids are numbered from 1 in the order of their
// definitions. A module that is over one of SPIR-V's limits is an error.
//
//   %40 = OpString "a.hlsl"
//   %17 = OpTypeInt 32 0             %1 = OpTypeInt 32 0
//         OpLine %40 3 1       =>
//   %9  = OpConstant %17 5           %2 = OpConstant %1 5
//
// Where inline SPIR-V has words that the grammar does not explain, all ids keep their numbers.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "passes/emit/limits.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/operands.h"
#include "pipeline/spirv/renumber.h"

namespace weft::passes {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Section;
using spv::Op;

// Also drops the strings that only lines used.
void DropLines(spirv::Module& module, const spirv::Definitions& definitions) {
  llvm::DenseSet<uint64_t> unused;
  for (const Instruction& source : module[Section::kSources]) {
    if (source.opcode == Op::OpString) unused.insert(source.result);
  }

  for (const Section section : {Section::kSources, Section::kGlobals, Section::kFunctions}) {
    for (const Instruction& it : module[section]) {
      const spirv::Entry* entry = spirv::FindOpcode(it.opcode);
      if (entry && it.opcode != Op::OpSource &&
          entry->instruction_class != spirv::InstructionClass::kExtension) {
        continue;
      }
      const size_t explained =
          spirv::ForEachId(it, definitions, [&](size_t i) { unused.erase(it.operands[i]); });
      for (const uint32_t word : llvm::drop_begin(it.operands, explained)) unused.erase(word);
    }
  }
  std::erase_if(module[Section::kSources], [&](const Instruction& it) {
    return it.opcode == Op::OpString && unused.contains(it.result);
  });
  const auto is_line = [](const Instruction& it) {
    return it.opcode == Op::OpLine || it.opcode == Op::OpNoLine;
  };
  std::erase_if(module[Section::kGlobals], is_line);
  std::erase_if(module[Section::kFunctions], is_line);
}

Outcome Run(Unit& unit, const PassArguments&) {
  const spirv::Definitions definitions(unit.spirv);
  if (!CheckLimits(unit, definitions)) return Outcome::kFailed;
  if (!unit.options.debug.line) DropLines(unit.spirv, definitions);

  std::optional<std::vector<uint32_t>> words = spirv::EncodeRenumbered(unit.spirv);
  if (!words) words = spirv::Encode(unit.spirv);
  if ((*words)[spirv::kBoundWord] > unit.options.max_id) {
    return unit.Error(Location{},
                      llvm::Twine((*words)[spirv::kBoundWord]) + " ids are over the limit of " +
                          llvm::Twine(unit.options.max_id) + ", which -fspv-max-id sets");
  }
  unit.binary = std::move(*words);
  unit.spirv = {};
  return Outcome::kChanged;
}

}  // namespace

const Pass& Emit() {
  static constexpr Pass kPass = {
      .name = "emit",
      .summary = "Number the ids and encode the binary",
      .takes = Form::kSpirv,
      .gives = Form::kBinary,
      .needs = {Property::kDeclared},
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
