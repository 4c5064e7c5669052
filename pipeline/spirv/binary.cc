#include "pipeline/spirv/binary.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/Twine.h"
#include "pipeline/spirv/grammar.h"

namespace weft::spirv {
namespace {

using spv::Op;

// A little less than the instructions of a function have on average.
constexpr size_t kUsualWords = 3;

// The earliest section that may hold an opcode.
Section FirstSection(Op opcode, const Entry* entry) {
  switch (opcode) {
    case Op::OpCapability:
      return Section::kCapabilities;
    case Op::OpExtension:
      return Section::kExtensions;
    case Op::OpExtInstImport:
      return Section::kImports;
    case Op::OpMemoryModel:
      return Section::kMemoryModel;
    case Op::OpEntryPoint:
      return Section::kEntryPoints;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId:
      return Section::kExecutionModes;
    case Op::OpString:
    case Op::OpSource:
    case Op::OpSourceContinued:
    case Op::OpSourceExtension:
      return Section::kSources;
    case Op::OpName:
    case Op::OpMemberName:
    case Op::OpModuleProcessed:
      return Section::kNames;
    case Op::OpFunction:
      return Section::kFunctions;
    default:
      return entry && entry->instruction_class == InstructionClass::kAnnotation
                 ? Section::kAnnotations
                 : Section::kGlobals;
  }
}

llvm::Error Malformed(const llvm::Twine& why) {
  return llvm::createStringError("malformed SPIR-V: " + why);
}

// An OpLine before the first function belongs to that function.
void MoveLineToFunctions(Module& module) {
  auto& globals = module[Section::kGlobals];
  if (globals.empty() || globals.back().opcode != Op::OpLine) return;
  module[Section::kFunctions].push_back(std::move(globals.back()));
  globals.pop_back();
}

}  // namespace

std::vector<uint32_t> Encode(const Module& module) {
  size_t size = kHeaderWords;
  for (const auto& section : module.sections) {
    for (const Instruction& instruction : section) size += WordCount(instruction);
  }
  // weft has no registered generator number.
  std::vector<uint32_t> words = {spv::MagicNumber, module.version, 0, module.bound, 0};
  words.reserve(size);
  for (const auto& section : module.sections) {
    for (const Instruction& instruction : section) {
      words.push_back(static_cast<uint32_t>(WordCount(instruction)) << spv::WordCountShift |
                      static_cast<uint32_t>(instruction.opcode));
      if (instruction.type != 0) words.push_back(instruction.type);
      if (instruction.result != 0) words.push_back(instruction.result);
      words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
    }
  }
  return words;
}

llvm::Expected<Module> Decode(llvm::ArrayRef<uint32_t> words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) {
    return Malformed("it does not start with a header");
  }
  Module module{.version = words[1], .bound = words[3]};
  if (module.bound > kMaxBound) return Malformed("its id bound is over " + llvm::Twine(kMaxBound));

  Section section = Section::kCapabilities;
  for (size_t at = kHeaderWords; at < words.size();) {
    const size_t size = words[at] >> spv::WordCountShift;
    Instruction instruction{.opcode = static_cast<Op>(words[at] & spv::OpCodeMask)};
    const Entry* entry = FindOpcode(instruction.opcode);
    const bool has_type = entry && entry->has_type;
    const bool has_result = entry && entry->has_result;
    const size_t head = 1 + has_type + has_result;
    if (size < head || size > words.size() - at) {
      return Malformed("the instruction at word " + llvm::Twine(at) + " is cut short");
    }
    for (const Id id : words.slice(at + 1, head - 1)) {
      if (id == 0 || id >= module.bound) {
        return Malformed("the id at word " + llvm::Twine(at) + " is outside the bound");
      }
    }
    if (has_type) instruction.type = words[at + 1];
    if (has_result) instruction.result = words[at + head - 1];
    instruction.operands.assign(words.begin() + at + head, words.begin() + at + size);
    at += size;

    if (section != Section::kFunctions) {
      section = std::max(section, FirstSection(instruction.opcode, entry));
      if (section == Section::kFunctions) {
        module[section].reserve((words.size() - at) / kUsualWords);
        MoveLineToFunctions(module);
      }
    }
    module[section].push_back(std::move(instruction));
  }
  return module;
}

}  // namespace weft::spirv
