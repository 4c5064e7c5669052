#include "passes/validate/testing/mutate.h"

#include <algorithm>
#include <random>

#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/operands.h"

namespace weft::validate {
namespace {

using spirv::Definitions;
using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spirv::Section;
using spirv::Word;
using spv::Op;

class Mutator {
 public:
  Mutator(const std::vector<uint32_t>& words, unsigned seed)
      : module_(llvm::cantFail(spirv::Decode(words))), random_(seed) {}

  std::vector<uint32_t> Mutate() {
    for (unsigned left = 1 + Below(4) / 3; left > 0; --left) Change();
    return Encode(module_);
  }

 private:
  unsigned Below(size_t count) { return random_() % count; }

  void Change() {
    std::vector<Instruction>& code = module_[Section::kFunctions];
    if (code.empty()) return;
    const size_t at = Below(code.size());
    Instruction& instruction = code[at];
    Instruction& near = code[std::min(at + Below(12), code.size() - 1)];
    const Instruction& any = code[Below(code.size())];
    switch (Below(22)) {
      case 0:
        code.erase(code.begin() + at);
        break;
      case 1:
        std::swap(instruction, near);
        break;
      case 2:
        if (instruction.type != 0 && any.type != 0) instruction.type = any.type;
        break;
      case 3:
        if (instruction.result != 0 && any.result != 0) instruction.result = any.result;
        break;
      case 4:
        return ChangeWord(instruction, Below(2) == 0 ? Below(8) : Below(module_.bound + 2));
      case 5:
        return ChangeWord(instruction, (Below(2) == 0 ? near : any).result);
      case 6:
        return Decorate(instruction.result);
      case 7:
        return MoveBlock();
      case 8:
        return ChangeOpcode(instruction, any.opcode);
      case 9:
        return ChangeOpcode(instruction, static_cast<Op>(Word(instruction.opcode) + Below(9) - 4));
      case 10:
        return ChangeWord(instruction, AnyGlobal().result);
      case 11:
        if (const Id type = AnyGlobal().result; instruction.type != 0 && type != 0) {
          instruction.type = type;
        }
        break;
      case 12:
      case 13:
        return ChangeDeclaration();
      case 14:
        return ChangeLayout();
      case 15:
        return ChangeWord(AnyGlobal(), AnyGlobal().result);
      case 16:
        return Decorate(AnyGlobal().result);
      case 17:
        if (Instruction& branch = code[Next(at, Op::OpBranch)]; branch.opcode == Op::OpBranch) {
          branch = {.opcode = Below(2) == 0 ? Op::OpUnreachable : Op::OpReturn};
        }
        break;
      default:
        return Redirect(at);
    }
  }

  // The place of the next such instruction, or the last place.
  size_t Next(size_t at, Op opcode) const {
    const std::vector<Instruction>& code = module_[Section::kFunctions];
    while (at + 1 < code.size() && code[at].opcode != opcode) ++at;
    return at;
  }

  void ChangeWord(Instruction& instruction, uint32_t word) {
    if (!instruction.operands.empty())
      instruction.operands[Below(instruction.operands.size())] = word;
  }

  Instruction& AnyGlobal() {
    std::vector<Instruction>& globals = module_[Section::kGlobals];
    return globals[Below(globals.size())];
  }

  static void ChangeOpcode(Instruction& instruction, Op opcode) {
    const spirv::Entry* entry = spirv::FindOpcode(opcode);
    if (entry != nullptr && entry->has_type == (instruction.type != 0) &&
        entry->has_result == (instruction.result != 0)) {
      instruction.opcode = opcode;
    }
  }

  // Most of the last words are offsets and strides.
  void ChangeLayout() {
    std::vector<Instruction>& annotations = module_[Section::kAnnotations];
    if (annotations.empty()) return;
    spirv::OperandWords& words = annotations[Below(annotations.size())].operands;
    words.back() += Below(2) == 0 ? 4 * Below(9) - 16 : Below(3) - 1;
  }

  void Decorate(Id target) {
    using enum spv::Decoration;
    constexpr spv::Decoration kSome[] = {RelaxedPrecision, NoContraction, NonUniform, Flat,
                                         FPRoundingMode,   Block,         Restrict,   BufferBlock,
                                         ArrayStride};
    const spv::Decoration decoration = kSome[Below(std::size(kSome))];
    Instruction annotation = {Op::OpDecorate, 0, 0, {target, Word(decoration)}};
    if (decoration == FPRoundingMode) annotation.operands.push_back(0);
    if (decoration == ArrayStride) annotation.operands.push_back(16);
    module_[Below(8) == 0 ? Section::kSources : Section::kAnnotations].push_back(annotation);
  }

  void ChangeDeclaration() {
    std::vector<Instruction>& section = module_.sections[Below(spirv::kSectionCount - 1)];
    if (section.empty()) return;
    const size_t at = Below(section.size());
    if (Below(2) == 0)
      return ChangeWord(section[at], Below(2) == 0 ? Below(8) : Below(module_.bound));
    section.erase(section.begin() + at);
  }

  void MoveBlock() {
    std::vector<Instruction>& code = module_[Section::kFunctions];
    const size_t first = Next(Below(code.size()), Op::OpLabel);
    const size_t middle = Next(std::min(first + 1, code.size() - 1), Op::OpLabel);
    const size_t last = Next(std::min(middle + 1 + Below(20), code.size() - 1), Op::OpLabel);
    std::rotate(code.begin() + first, code.begin() + middle, code.begin() + last);
  }

  // Changes a label in the next instruction that names one. Most often the phis go as well, since
  // they would give the change away.
  void Redirect(size_t at) {
    std::vector<Instruction>& code = module_[Section::kFunctions];
    const Definitions definitions(module_);
    std::vector<uint32_t*> labels;
    for (; at < code.size() && labels.empty(); ++at) {
      ForEachId(code[at], definitions, [&](size_t index) {
        uint32_t& word = code[at].operands[index];
        if (definitions[word].opcode == Op::OpLabel) labels.push_back(&word);
      });
    }
    if (labels.empty()) return;
    const size_t from =
        Below(2) == 0 ? Below(code.size()) : std::min(at + Below(30), code.size() - 1);
    *labels[Below(labels.size())] = code[Next(from, Op::OpLabel)].result;
    if (Below(4) == 0) return;
    for (Instruction& phi : code) {
      if (phi.opcode == Op::OpPhi) phi = {Op::OpUndef, phi.type, phi.result, {}};
    }
  }

  Module module_;
  std::mt19937 random_;
};

}  // namespace

std::vector<uint32_t> Mutate(const std::vector<uint32_t>& words, unsigned seed) {
  return Mutator(words, seed).Mutate();
}

}  // namespace weft::validate
