// Removes the types, constants, variables and imports that no code reaches, with their names and
// decorations, so that they ask nothing of the device. Decorations for reflection go too, unless
// -fspv-reflect is given or the shader names their extension itself.
//
//   OpName %unused "unused"
//   %double = OpTypeFloat 64               =>
//   %unused = OpVariable %ptr Private
//   %used   = OpVariable %ptr Private           %used = OpVariable %ptr Private
//
// -fspv-preserve-bindings keeps every variable with a binding. An entry point keeps its interface.

#include <cstddef>
#include <vector>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TinyPtrVector.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"
#include "pipeline/spirv/operands.h"

namespace weft::passes {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::OperandAt;
using spirv::Section;
using spv::Op;

bool IsRemovable(const Instruction& global) {
  const spirv::Entry* entry = spirv::FindOpcode(global.opcode);
  if (!entry || global.result == 0) return false;
  return entry->instruction_class == spirv::InstructionClass::kTypeDeclaration ||
         entry->instruction_class == spirv::InstructionClass::kConstantCreation ||
         global.opcode == Op::OpVariable || global.opcode == Op::OpUndef;
}

// Whether a decoration makes its target matter though no code uses it.
bool Pins(const Instruction& annotation, const Options& options) {
  if (annotation.opcode != Op::OpDecorate) return false;
  switch (OperandAt<spv::Decoration>(annotation, 1)) {
    case spv::Decoration::Binding:
      return options.preserve_bindings;
    case spv::Decoration::BuiltIn:
      return OperandAt<spv::BuiltIn>(annotation, 2) == spv::BuiltIn::WorkgroupSize;
    case spv::Decoration::LinkageAttributes:
      return annotation.operands.back() != spirv::Word(spv::LinkageType::Import);
    default:
      return false;
  }
}

class Liveness {
 public:
  Liveness(const spirv::Module& module, const Options& options)
      : definitions_(module), live_(module.bound), scanned_(module.bound) {
    for (const Instruction& annotation : module[Section::kAnnotations]) {
      if (Pins(annotation, options)) Mark(annotation.operands[0]);
      if (annotation.opcode == Op::OpDecorateId && !spirv::IsReflection(annotation)) {
        decorations_[OperandAt(annotation, 0)].push_back(&annotation);
      }
    }
    for (const Section section : {Section::kEntryPoints, Section::kExecutionModes,
                                  Section::kSources, Section::kFunctions}) {
      for (const Instruction& instruction : module[section]) Keep(instruction);
    }
    for (const Instruction& global : module[Section::kGlobals]) {
      if (!IsRemovable(global) && global.opcode != Op::OpTypeForwardPointer) Keep(global);
    }
    while (!pending_.empty()) {
      const Id id = pending_.pop_back_val();
      if (!scanned_[id]) Keep(definitions_[id]);
      if (decorations_.empty()) continue;
      for (const Instruction* decoration : decorations_.lookup(id)) Keep(*decoration);
    }
  }

  bool Has(Id id) const { return id >= live_.size() || live_[id]; }

 private:
  void Mark(Id id) {
    if (Has(id)) return;
    live_.set(id);
    pending_.push_back(id);
  }

  void Keep(const Instruction& instruction) {
    Mark(instruction.type);
    Mark(instruction.result);
    if (instruction.result < scanned_.size()) scanned_.set(instruction.result);
    const size_t explained = spirv::ForEachId(
        instruction, definitions_, [&](size_t index) { Mark(instruction.operands[index]); });
    // Any word that the grammar does not explain may be an id.
    for (const uint32_t word : llvm::drop_begin(instruction.operands, explained)) Mark(word);
  }

  const spirv::Definitions definitions_;
  llvm::BitVector live_;
  llvm::BitVector scanned_;
  llvm::SmallVector<Id, 0> pending_;
  llvm::DenseMap<uint64_t, llvm::TinyPtrVector<const Instruction*>> decorations_;
};

bool KeepsReflection(const Unit& unit) {
  return unit.options.reflect ||
         llvm::any_of(unit.spirv[Section::kExtensions], [](const Instruction& extension) {
           return spirv::StringAt(extension, 0).starts_with("SPV_GOOGLE_");
         });
}

Outcome Run(Unit& unit, const PassArguments&) {
  spirv::Module& module = unit.spirv;
  const Liveness live(module, unit.options);
  const bool keeps_reflection = KeepsReflection(unit);

  const auto is_dead = [&](const Instruction& it) {
    return !live.Has(it.opcode == Op::OpTypeForwardPointer ? OperandAt(it, 0) : it.result) &&
           (it.result != 0 || it.opcode == Op::OpTypeForwardPointer);
  };
  size_t dropped = std::erase_if(module[Section::kImports], is_dead);
  dropped += std::erase_if(module[Section::kGlobals], is_dead);
  dropped += std::erase_if(module[Section::kNames], [&](const Instruction& name) {
    return name.opcode != Op::OpModuleProcessed && !live.Has(OperandAt(name, 0));
  });
  dropped += std::erase_if(module[Section::kAnnotations], [&](const Instruction& annotation) {
    if (!live.Has(OperandAt(annotation, 0))) return true;
    if (!spirv::IsReflection(annotation)) return false;
    return !keeps_reflection ||
           (annotation.opcode == Op::OpDecorateId && !live.Has(OperandAt(annotation, 2)));
  });
  return ChangedIf(dropped != 0);
}

}  // namespace

const Pass& DropUnused() {
  static constexpr Pass kPass = {
      .name = "drop-unused",
      .summary = "Remove the SPIR-V types, constants and variables that no code reaches",
      .takes = Form::kSpirv,
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
