#include "passes/validate/digest.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Allocator.h"
#include "passes/validate/blocks.h"
#include "passes/validate/flow_rules.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/operands.h"

namespace weft::validate {
namespace {

using spirv::Word;
using spv::Op;

// What the values of a type hold. A composite is the least of its members.
enum class Holds : uint8_t {
  kOpaque,   // the validator may ask where such a value comes from
  kAddress,  // the same, but a phi may choose among them
  kNumbers,
};

// What the validator may tell an instruction from others by, beyond its types and literals.
enum class Sees : uint8_t {
  kAll,        // it has no equal
  kConstants,  // which operands are constant, and their values
  kTypes,
};

// Those that arithmetic has in bulk, and that ask nothing of the users of what they decorate.
constexpr spv::Decoration kCommonDecorations[] = {
    spv::Decoration::RelaxedPrecision, spv::Decoration::NoContraction, spv::Decoration::NonUniform};

// Sets a value of a type apart from the type's own id.
constexpr uint32_t kAnyValueOf = 1U << 31;
static_assert(spirv::kMaxBound <= kAnyValueOf);

bool ImpliesShader(spv::Capability capability) {
  const spirv::Entry* entry =
      spirv::FindEnumerant(spirv::OperandKind::kCapability, Word(capability));
  return capability == spv::Capability::Shader || entry == nullptr ||
         llvm::any_of(entry->Capabilities(), ImpliesShader);
}

class Digester {
 public:
  explicit Digester(Module& module) : module_(module), definitions_(module), ids_(module.bound) {}

  bool Run() {
    if (!Survey()) return false;
    llvm::ArrayRef<Instruction> rest = module_[Section::kFunctions];
    while (!rest.empty()) {
      // Only a line may stand between functions.
      if (rest.front().opcode == Op::OpLine || rest.front().opcode == Op::OpNoLine) {
        functions_.push_back(rest.consume_front());
        continue;
      }
      const size_t size =
          1 + rest.take_until([](auto& it) { return it.opcode == Op::OpFunctionEnd; }).size();
      if (rest.front().opcode != Op::OpFunction || size > rest.size() ||
          !AddFunction(rest.take_front(size))) {
        return false;
      }
      rest = rest.drop_front(size);
    }
    DropNames();
    module_[Section::kFunctions] = std::move(functions_);
    std::erase_if(module_[Section::kAnnotations], [&](const Instruction& annotation) {
      return annotation.opcode == Op::OpDecorate && ids_[OperandAt(annotation, 0)].stand_in != 0;
    });
    return true;
  }

 private:
  struct Facts {
    Id stand_in = 0;               // if its instruction is left out
    Id value_of = 0;               // its type, if nothing else tells it from other values
    Holds holds = Holds::kOpaque;  // of a type
    uint8_t decorations = 0;       // a bit for each of kCommonDecorations
    bool is_singled_out = false;   // by another decoration, or a local value by any global
    bool is_constant = false;
  };

  // Reads all that is outside functions.
  bool Survey() {
    for (const auto& section : module_.sections) {
      for (const Instruction& instruction : section) {
        if (instruction.result != 0 && &definitions_[instruction.result] != &instruction) {
          return false;
        }
        if (&section != &module_[Section::kFunctions] &&
            !NoteGlobal(instruction, &section == &module_[Section::kAnnotations])) {
          return false;
        }
      }
    }
    return true;
  }

  bool NoteGlobal(const Instruction& global, bool among_annotations) {
    if (among_annotations) {
      // Leaving out a decoration must not mend the order of the sections.
      const spirv::Entry* entry = spirv::FindOpcode(global.opcode);
      if (entry == nullptr || entry->instruction_class != spirv::InstructionClass::kAnnotation)
        return false;
      if (NoteCommonDecoration(global)) return true;
    }
    bool are_defined = true;
    const llvm::ArrayRef<Instruction> functions = module_[Section::kFunctions];
    const size_t explained = ForEachId(global, definitions_, [&](size_t index) {
      const Instruction& named = definitions_[global.operands[index]];
      are_defined &= named.result != 0;
      if (among_annotations || IsAmong(named, functions)) ids_[named.result].is_singled_out = true;
    });
    if (!are_defined || explained != global.operands.size() ||
        (global.opcode == Op::OpDecorate && explained == 0)) {
      return false;
    }
    NoteDeclaration(global);
    return true;
  }

  bool NoteCommonDecoration(const Instruction& annotation) {
    if (annotation.opcode != Op::OpDecorate || annotation.operands.size() != 2) return false;
    const Instruction& target = definitions_[annotation.operands[0]];
    const auto* found = llvm::find(kCommonDecorations, OperandAt<spv::Decoration>(annotation, 1));
    if (found == std::end(kCommonDecorations) || !IsAmong(target, module_[Section::kFunctions])) {
      return false;
    }
    uint8_t& bits = ids_[target.result].decorations;
    const uint8_t bit = 1 << (found - kCommonDecorations);
    return (std::exchange(bits, bits | bit) & bit) == 0;
  }

  void NoteDeclaration(const Instruction& global) {
    Facts& facts = ids_[global.result];
    switch (global.opcode) {
      case Op::OpCapability:
        is_shader_ |= ImpliesShader(OperandAt<spv::Capability>(global, 0));
        break;
      case Op::OpMemoryModel:
        has_addresses_ =
            OperandAt<spv::AddressingModel>(global, 0) == spv::AddressingModel::Physical32 ||
            OperandAt<spv::AddressingModel>(global, 0) == spv::AddressingModel::Physical64;
        break;
      case Op::OpTypeBool:
      case Op::OpTypeInt:
      case Op::OpTypeFloat:
        facts.holds = Holds::kNumbers;
        break;
      case Op::OpTypeVector:
      case Op::OpTypeMatrix:
      case Op::OpTypeArray:
        facts.holds = ids_[OperandAt(global, 0)].holds;
        break;
      case Op::OpTypeStruct:
        facts.holds = Holds::kNumbers;
        for (const Id member : global.operands)
          facts.holds = std::min(facts.holds, ids_[member].holds);
        break;
      case Op::OpTypeForwardPointer:
        NotePointer(OperandAt(global, 0), OperandAt<spv::StorageClass>(global, 1));
        break;
      case Op::OpTypePointer:
        NotePointer(global.result, OperandAt<spv::StorageClass>(global, 0));
        break;
      case Op::OpConstant:
      case Op::OpConstantTrue:
      case Op::OpConstantFalse:
      case Op::OpConstantComposite:
      case Op::OpConstantNull:
        facts.is_constant = true;
        NoteValue(global);
        break;
      default:
        break;
    }
  }

  void NotePointer(Id type, spv::StorageClass storage) {
    if (has_addresses_ || storage == spv::StorageClass::PhysicalStorageBuffer) {
      ids_[type].holds = Holds::kAddress;
    }
  }

  void NoteValue(const Instruction& value) {
    Facts& facts = ids_[value.result];
    if (!facts.is_singled_out && ids_[value.type].holds == Holds::kNumbers) {
      facts.value_of = value.type;
    }
  }

  // The last one stays, so that what should have come before it is still out of order.
  void DropNames() {
    std::vector<Instruction>& names = module_[Section::kNames];
    const auto end = llvm::find_if_not(names, [](const Instruction& name) {
      return name.opcode == Op::OpName || name.opcode == Op::OpMemberName;
    });
    if (end == names.begin()) return;
    const auto is_right = [&](const Instruction& name) {
      const Instruction& named = definitions_[OperandAt(name, 0)];
      if (name.opcode == Op::OpName) {
        return name.operands.size() > 1 &&
               (named.opcode == Op::OpTypeStruct || named.opcode == Op::OpVariable);
      }
      return name.operands.size() > 2 && named.opcode == Op::OpTypeStruct &&
             name.operands[1] < named.operands.size();
    };
    names.erase(std::remove_if(names.begin(), end - 1, is_right), end - 1);
  }

  Sees WhatIsSeenOf(const Instruction& instruction) const {
    switch (instruction.opcode) {
      case Op::OpLoad:
      case Op::OpAccessChain:
      case Op::OpNoLine:
        return Sees::kConstants;
      case Op::OpStore:
        return instruction.operands.size() == 2 ? Sees::kTypes : Sees::kConstants;
      case Op::OpExtInst:
        return StringAt(definitions_[OperandAt(instruction, 0)], 0) ==
                       ImportName(spirv::ExtendedSet::kGlsl)
                   ? Sees::kTypes
                   : Sees::kAll;
      default:
        break;
    }
    // Extensions put instructions with rules of their own into the classes below.
    const spirv::Entry* entry = spirv::FindOpcode(instruction.opcode);
    if (entry == nullptr || instruction.opcode > Op::OpCopyLogical) return Sees::kAll;
    switch (entry->instruction_class) {
      case spirv::InstructionClass::kArithmetic:
      case spirv::InstructionClass::kBit:
      case spirv::InstructionClass::kComposite:
      case spirv::InstructionClass::kConversion:
      case spirv::InstructionClass::kDerivative:
      case spirv::InstructionClass::kRelationalAndLogical:
        return Sees::kTypes;
      case spirv::InstructionClass::kAtomic:
      case spirv::InstructionClass::kBarrier:
      case spirv::InstructionClass::kImage:
      case spirv::InstructionClass::kNonUniform:
        return Sees::kConstants;
      default:
        return Sees::kAll;
    }
  }

  // Each function has its own instructions, since the stages that may call it depend on them.
  bool AddFunction(llvm::ArrayRef<Instruction> function) {
    const std::optional<Blocks> blocks = Blocks::Of(function, definitions_);
    const auto has_merge = [](const Block& block) { return block.merge != kNoBlock; };
    if (!blocks || !HasSoundUses(*blocks, module_, definitions_) ||
        ((is_shader_ || llvm::any_of(*blocks, has_merge)) && !IsStructured(*blocks))) {
      return false;
    }
    kinds_.clear();
    llvm::append_range(functions_, blocks->head());
    if (blocks->size() > 0) {
      functions_.push_back(*(*blocks)[0].label);
      if (!AddBodies(*blocks)) return false;
      functions_.push_back({.opcode = Op::OpUnreachable});
      for (const Block& block : *blocks) AddEnding(block);
    }
    functions_.push_back(function.back());
    return true;
  }

  // A phi becomes a copy of something undefined, and a copy of each value that it may take.
  bool AddBodies(const Blocks& blocks) {
    llvm::SmallVector<const Instruction*, 32> phis;
    for (const Block& block : blocks) {
      const Facts& label = ids_[block.label->result];
      if (label.is_singled_out || label.decorations != 0) return false;
      for (const Instruction& instruction : block.body) {
        if (instruction.opcode != Op::OpPhi) {
          Add(instruction, WhatIsSeenOf(instruction));
          continue;
        }
        if (ids_[instruction.type].holds == Holds::kOpaque) return false;
        phis.push_back(&instruction);
        const Id undefined = AddUnnamed({.opcode = Op::OpUndef, .type = instruction.type});
        Add({Op::OpCopyObject, instruction.type, instruction.result, {undefined}}, Sees::kTypes);
      }
    }
    for (const Instruction* phi : phis) {
      for (size_t i = 0; i < phi->operands.size(); i += 2) {
        AddUnnamed({Op::OpCopyObject, phi->type, 0, {phi->operands[i]}});
      }
    }
    return true;
  }

  void Add(const Instruction& instruction, Sees sees) {
    // The validator reads no line's number.
    if (instruction.opcode == Op::OpLine && instruction.operands.size() == 3) {
      key_ = {Word(Op::OpLine), instruction.operands[0]};
    } else if (sees != Sees::kAll && !ids_[instruction.result].is_singled_out) {
      key_.clear();
      AppendKind(instruction, sees);
    } else {
      return Keep(instruction);
    }
    if (instruction.result != 0) NoteValue(instruction);
    const auto [first, is_new] = FirstOfKind(instruction.result);
    if (is_new) return Keep(instruction);
    if (instruction.result != 0) ids_[instruction.result].stand_in = first;
  }

  // Gives the instruction a result, unless one of its kind has one.
  Id AddUnnamed(Instruction instruction) {
    key_ = {0};
    AppendKind(instruction, Sees::kTypes);
    const auto [first, is_new] = FirstOfKind(module_.bound);
    if (is_new) {
      instruction.result = NewId();
      Keep(instruction);
    }
    return first;
  }

  // No block leads to it, so the validator checks it alone, and not as part of a construct.
  void AddEnding(const Block& block) {
    key_.clear();
    for (const Instruction& instruction : block.ending) AppendKind(instruction, Sees::kConstants);
    if (!FirstOfKind(0).second) return;
    functions_.push_back({.opcode = Op::OpLabel, .result = NewId()});
    llvm::SmallVector<Id, 2> labels;
    for (const Instruction& instruction : block.ending) {
      Keep(instruction);
      size_t count = 0;
      ForEachId(instruction, definitions_, [&](size_t index) {
        if (!IsLabel(instruction.operands[index])) return;
        if (count == labels.size()) labels.push_back(NewId());
        functions_.back().operands[index] = labels[count];
        count = 1;
      });
    }
    for (const Id label : labels) {
      functions_.push_back({.opcode = Op::OpLabel, .result = label});
      functions_.push_back({.opcode = Op::OpUnreachable});
    }
  }

  void AppendKind(const Instruction& instruction, Sees sees) {
    key_.append({Word(instruction.opcode), instruction.type, ids_[instruction.result].decorations,
                 static_cast<uint32_t>(instruction.operands.size())});
    const size_t start = key_.size();
    key_.append(instruction.operands);
    ForEachId(instruction, definitions_, [&](size_t index) {
      uint32_t& word = key_[start + index];
      const Facts& facts = ids_[word];
      if (facts.value_of != 0 && (sees == Sees::kTypes || !facts.is_constant)) {
        word = kAnyValueOf | facts.value_of;
      } else {
        word = IsLabel(word) ? 0 : StandIn(word);
      }
    });
  }

  // The result of the first instruction that had `key_`, and whether that is this one.
  std::pair<Id, bool> FirstOfKind(Id result) {
    if (const auto found = kinds_.find(key_); found != kinds_.end()) return {found->second, false};
    kinds_[llvm::ArrayRef(key_).copy(keys_)] = result;
    return {result, true};
  }

  void Keep(const Instruction& instruction) {
    Instruction& kept = functions_.emplace_back(instruction);
    ForEachId(instruction, definitions_,
              [&](size_t index) { kept.operands[index] = StandIn(kept.operands[index]); });
  }

  Id StandIn(Id id) const { return ids_[id].stand_in != 0 ? ids_[id].stand_in : id; }
  bool IsLabel(Id id) const { return definitions_[id].opcode == Op::OpLabel; }

  Id NewId() {
    ids_.emplace_back();
    return module_.NewId();
  }

  Module& module_;
  const Definitions definitions_;
  std::vector<Facts> ids_;
  bool is_shader_ = false;
  bool has_addresses_ = false;

  std::vector<Instruction> functions_;
  llvm::SmallVector<uint32_t, 32> key_;
  llvm::BumpPtrAllocator keys_;
  llvm::DenseMap<llvm::ArrayRef<uint32_t>, Id> kinds_;
};

}  // namespace

std::optional<std::vector<uint32_t>> Digest(llvm::ArrayRef<uint32_t> words) {
  std::optional<Module> module = llvm::expectedToOptional(spirv::Decode(words));
  if (!module || module->bound == 0 || !Digester(*module).Run()) return std::nullopt;
  std::vector<uint32_t> digest = Encode(*module);
  // A module does not hold the last word of its header.
  digest[spirv::kHeaderWords - 1] = words[spirv::kHeaderWords - 1];
  return digest;
}

}  // namespace weft::validate
