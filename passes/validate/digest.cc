#include "passes/validate/digest.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Allocator.h"
#include "passes/validate/blocks.h"
#include "passes/validate/calls.h"
#include "passes/validate/declarations.h"
#include "passes/validate/flow_rules.h"
#include "passes/validate/marks.h"
#include "passes/validate/plain_types.h"
#include "passes/validate/value_rules.h"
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

// Sets a value of a type apart from the type's own id.
constexpr uint32_t kAnyValueOf = 1U << 31;
static_assert(spirv::kMaxBound <= kAnyValueOf);

bool MayHead(const Instruction& instruction) {
  return llvm::is_contained({Op::OpFunction, Op::OpFunctionParameter, Op::OpLine, Op::OpNoLine},
                            instruction.opcode);
}

class Digester {
 public:
  Digester(const Module& module, const Definitions& definitions, const Marks& marks,
           spirv::BlockLayout layout)
      : module_(module),
        definitions_(definitions),
        marks_(marks),
        dialect_(Dialect::Of(module)),
        types_(module, definitions, marks, dialect_, layout),
        rules_(module, definitions, marks, types_),
        calls_(module, definitions, marks, dialect_, types_, rules_),
        digest_{.version = module.version, .bound = module.bound},
        declarations_(module, definitions, marks, types_, digest_),
        ids_(module.bound) {}

  std::optional<Module> Run() && {
    for (const Instruction& global : module_[Section::kGlobals]) NoteDeclaration(global);
    llvm::ArrayRef<Instruction> rest = module_[Section::kFunctions];
    while (!rest.empty()) {
      // Only a line may stand between functions.
      if (rest.front().opcode == Op::OpLine || rest.front().opcode == Op::OpNoLine) {
        Keep(rest.consume_front());
        continue;
      }
      const size_t size =
          1 + rest.take_until([](auto& it) { return it.opcode == Op::OpFunctionEnd; }).size();
      if (rest.front().opcode != Op::OpFunction || size > rest.size() ||
          !AddFunction(rest.take_front(size))) {
        return std::nullopt;
      }
      rest = rest.drop_front(size);
    }
    if (hides_read_only_) return std::nullopt;
    declarations_.Finish();
    return std::move(digest_);
  }

 private:
  struct Facts {
    Id stand_in = 0;               // if it is left out for another of its kind
    Id value_of = 0;               // its type, if nothing else tells it from other values
    Id last_user = 0;              // the function, of a global variable
    Holds holds = Holds::kOpaque;  // of a type
    bool is_proved = false;        // and left out for that
    bool is_constant = false;
  };

  void NoteDeclaration(const Instruction& global) {
    Facts& facts = ids_[global.result];
    switch (global.opcode) {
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
    if (dialect_.has_addresses || storage == spv::StorageClass::PhysicalStorageBuffer) {
      ids_[type].holds = Holds::kAddress;
    }
  }

  void NoteValue(const Instruction& value) {
    if (!marks_.IsSingledOut(value.result) && ids_[value.type].holds == Holds::kNumbers) {
      ids_[value.result].value_of = value.type;
    }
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
        return IsGlsl(definitions_[OperandAt(instruction, 0)]) ? Sees::kTypes : Sees::kAll;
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
        ((dialect_.is_shader || llvm::any_of(*blocks, has_merge)) && !IsStructured(*blocks))) {
      return false;
    }
    kinds_.clear();
    marks_shown_ = 0;
    function_ = function.front().result;
    for (const Instruction& instruction : blocks->head()) {
      if (!MayHead(instruction)) return false;
      Keep(instruction);
    }
    if (blocks->size() > 0) {
      functions_.push_back(*(*blocks)[0].label);
      const Calls::MadeUp made_up = calls_.From(function_, digest_, declarations_);
      llvm::append_range(functions_, made_up.variables);
      if (!AddBodies(*blocks)) return false;
      llvm::append_range(functions_, made_up.calls);
      functions_.push_back({.opcode = Op::OpUnreachable});
      for (const Block& block : *blocks) {
        if (!rules_.ProveEnding(block.ending, function.front().type)) AddEnding(block);
      }
    }
    functions_.push_back(function.back());
    return true;
  }

  // A phi becomes a copy of something undefined, and a copy of each value that it may take.
  bool AddBodies(const Blocks& blocks) {
    llvm::SmallVector<const Instruction*, 32> phis;
    bool has_left_out = false;
    for (const Block& block : blocks) {
      if (marks_[block.label->result] != 0) return false;
      for (const Instruction& instruction : block.body) {
        if (instruction.opcode == Op::OpFunctionCall ? calls_.Prove(instruction)
                                                     : rules_.Prove(instruction)) {
          LeaveOutProved(instruction);
          has_left_out = true;
        } else if (instruction.opcode == Op::OpPhi) {
          if (ids_[instruction.type].holds == Holds::kOpaque) return false;
          phis.push_back(&instruction);
          const Id undefined = declarations_.Undefined(instruction.type);
          Add({Op::OpCopyObject, instruction.type, instruction.result, {undefined}}, Sees::kTypes);
        } else if (has_left_out && IsVariable(instruction)) {
          return false;
        } else {
          Add(instruction, WhatIsSeenOf(instruction));
        }
      }
    }
    for (const Instruction* phi : phis) {
      for (size_t i = 0; i < phi->operands.size(); i += 2) AddCopy(phi->type, phi->operands[i]);
    }
    return true;
  }

  void LeaveOutProved(const Instruction& instruction) {
    // The validator has to know which functions use which variables.
    const llvm::ArrayRef<Id> pointers = instruction.operands;
    for (const Id id :
         instruction.opcode == Op::OpFunctionCall ? pointers : pointers.take_front()) {
      const Instruction& pointer = definitions_[id];
      if (pointer.opcode == Op::OpVariable && !IsAmong(pointer, module_[Section::kFunctions]) &&
          std::exchange(ids_[id].last_user, function_) != function_) {
        AddCopy(pointer.type, id);
      }
    }
    if (instruction.result == 0) return;
    Facts& facts = ids_[instruction.result];
    facts.is_proved = true;
    if (!IsReadOnly(instruction)) facts.value_of = instruction.type;
    // Whether a function may have a decoration depends on its entry points, so one of each stays.
    if (const uint16_t marks = marks_[instruction.result]; (marks & ~marks_shown_) != 0) {
      marks_shown_ |= marks;
      functions_.push_back({Op::OpCopyObject,
                            instruction.type,
                            instruction.result,
                            {declarations_.Undefined(instruction.type)}});
    } else {
      declarations_.LeaveOut(instruction.result);
    }
  }

  bool IsReadOnly(const Instruction& proved) const {
    return proved.opcode == Op::OpAccessChain && !rules_.IsWritable(proved);
  }

  void Add(const Instruction& instruction, Sees sees) {
    // The validator reads no line's number.
    if (instruction.opcode == Op::OpLine && instruction.operands.size() == 3) {
      key_ = {Word(Op::OpLine), instruction.operands[0]};
    } else if (sees != Sees::kAll && !marks_.IsSingledOut(instruction.result)) {
      key_.clear();
      AppendKind(instruction, sees);
    } else {
      return Keep(instruction);
    }
    if (instruction.result != 0) NoteValue(instruction);
    const auto [first, is_new] = FirstOfKind(instruction.result);
    if (is_new) return Keep(instruction);
    if (instruction.result == 0) return;
    ids_[instruction.result].stand_in = first;
    declarations_.LeaveOut(instruction.result);
  }

  // Shows the validator that the function has such a value.
  void AddCopy(Id type, Id value) {
    Instruction copy = {Op::OpCopyObject, type, 0, {value}};
    key_ = {0};
    AppendKind(copy, Sees::kTypes);
    if (!FirstOfKind(0).second) return;
    copy.result = digest_.NewId();
    Keep(copy);
  }

  // No block leads to it, so the validator checks it alone, and not as part of a construct.
  void AddEnding(const Block& block) {
    key_.clear();
    for (const Instruction& instruction : block.ending) AppendKind(instruction, Sees::kConstants);
    if (!FirstOfKind(0).second) return;
    functions_.push_back({.opcode = Op::OpLabel, .result = digest_.NewId()});
    llvm::SmallVector<Id, 2> labels;
    for (const Instruction& instruction : block.ending) {
      Keep(instruction);
      size_t count = 0;
      ForEachId(instruction, definitions_, [&](size_t index) {
        if (!IsLabel(instruction.operands[index])) return;
        if (count == labels.size()) labels.push_back(digest_.NewId());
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
    key_.append({Word(instruction.opcode), instruction.type, marks_[instruction.result],
                 static_cast<uint32_t>(instruction.operands.size())});
    const size_t start = key_.size();
    key_.append(instruction.operands);
    ForEachId(instruction, definitions_, [&](size_t index) {
      uint32_t& word = key_[start + index];
      const Facts facts = FactsOf(word);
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
    declarations_.Serve(instruction);
    Instruction kept = instruction;
    ForEachId(instruction, definitions_, [&](size_t index) {
      Id& id = kept.operands[index];
      id = FactsOf(id).is_proved ? MakeUp(definitions_[id], instruction) : StandIn(id);
    });
    functions_.push_back(std::move(kept));
  }

  // A value that is to `user` what a proved one is.
  Id MakeUp(const Instruction& proved, const Instruction& user) {
    const Id undefined = declarations_.Undefined(proved.type);
    if (proved.opcode != Op::OpAccessChain) return undefined;
    // Whether uniform memory may be written depends on the variable, and elsewhere on the type.
    hides_read_only_ |= IsReadOnly(proved) && user.opcode != Op::OpLoad &&
                        types_[proved.type].storage == spv::StorageClass::Uniform;
    // Nothing may be loaded from an undefined pointer, but from a copy of one.
    functions_.push_back({Op::OpCopyObject, proved.type, digest_.NewId(), {undefined}});
    return functions_.back().result;
  }

  Facts FactsOf(Id id) const { return id < ids_.size() ? ids_[id] : Facts(); }
  Id StandIn(Id id) const { return FactsOf(id).stand_in != 0 ? ids_[id].stand_in : id; }
  bool IsLabel(Id id) const { return definitions_[id].opcode == Op::OpLabel; }

  const Module& module_;
  const Definitions& definitions_;
  const Marks& marks_;
  const Dialect dialect_;
  const PlainTypes types_;
  ValueRules rules_;
  const Calls calls_;

  Module digest_;
  Declarations declarations_;
  std::vector<Instruction>& functions_ = digest_[Section::kFunctions];
  std::vector<Facts> ids_;
  bool hides_read_only_ = false;

  Id function_ = 0;
  uint16_t marks_shown_ = 0;
  llvm::SmallVector<uint32_t, 32> key_;
  llvm::BumpPtrAllocator keys_;
  llvm::DenseMap<llvm::ArrayRef<uint32_t>, Id> kinds_;
};

}  // namespace

std::optional<Module> Digest(llvm::ArrayRef<uint32_t> words, spirv::BlockLayout layout) {
  const std::optional<Module> module = llvm::expectedToOptional(spirv::Decode(words));
  // A module does not hold the last word of its header.
  if (!module || module->bound == 0 || words[spirv::kHeaderWords - 1] != 0) return std::nullopt;
  const Definitions definitions(*module);
  Marks marks(*module, definitions);
  if (!Survey(*module, definitions, marks)) return std::nullopt;
  return Digester(*module, definitions, marks, layout).Run();
}

}  // namespace weft::validate
