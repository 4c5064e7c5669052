#include "pipeline/spirv/binary.h"

#include <algorithm>
#include <array>
#include <utility>

#include "llvm/ADT/Twine.h"
#include "pipeline/spirv/grammar.h"

namespace weft::spirv {
namespace {

using spv::Op;

// There are too few to be worth a call, or vector registers.
uint32_t* CopyWords(llvm::ArrayRef<uint32_t> words, uint32_t* out) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (const uint32_t word : words) *out++ = word;
  return out;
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

// Makes room in each section for the instructions that Decode() will put there.
void Reserve(Module& module, llvm::ArrayRef<uint32_t> words) {
  std::array<size_t, kSectionCount> counts = {};
  Section section = Section::kCapabilities;
  for (size_t at = kHeaderWords; at < words.size();) {
    if (section != Section::kFunctions) {
      section = std::max(section, FirstSection(static_cast<Op>(words[at] & spv::OpCodeMask)));
    }
    ++counts[static_cast<size_t>(section)];
    at += std::max(words[at] >> spv::WordCountShift, 1U);
  }
  for (size_t i = 0; i < kSectionCount; ++i) module.sections[i].reserve(counts[i]);
}

}  // namespace

Section FirstSection(Op opcode) {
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
      const Entry* entry = FindOpcode(opcode);
      return entry && entry->instruction_class == InstructionClass::kAnnotation
                 ? Section::kAnnotations
                 : Section::kGlobals;
  }
}

std::vector<uint32_t> Encode(const Module& module) {
  size_t size = kHeaderWords;
  for (const auto& section : module.sections) {
    for (const Instruction& instruction : section) size += WordCount(instruction);
  }
  // weft has no registered generator number.
  std::vector<uint32_t> words = {spv::MagicNumber, module.version, 0, module.bound, 0};
  words.resize(size);
  uint32_t* next = words.data() + kHeaderWords;
  for (const auto& section : module.sections) {
    for (const Instruction& instruction : section) {
      *next++ = static_cast<uint32_t>(WordCount(instruction)) << spv::WordCountShift |
                static_cast<uint32_t>(instruction.opcode);
      if (instruction.type != 0) *next++ = instruction.type;
      if (instruction.result != 0) *next++ = instruction.result;
      next = CopyWords(instruction.operands, next);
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

  Reserve(module, words);
  Section section = Section::kCapabilities;
  for (size_t at = kHeaderWords; at < words.size();) {
    const size_t size = words[at] >> spv::WordCountShift;
    const auto opcode = static_cast<Op>(words[at] & spv::OpCodeMask);
    const Entry* entry = FindOpcode(opcode);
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
    if (section != Section::kFunctions) {
      section = std::max(section, FirstSection(opcode));
      if (section == Section::kFunctions) MoveLineToFunctions(module);
    }
    Instruction& instruction = module[section].emplace_back();
    instruction.opcode = opcode;
    if (has_type) instruction.type = words[at + 1];
    if (has_result) instruction.result = words[at + head - 1];
    instruction.operands.resize_for_overwrite(size - head);
    CopyWords(words.slice(at + head, size - head), instruction.operands.data());
    at += size;
  }
  return module;
}

}  // namespace weft::spirv
