#include "passes/select_instructions/code.h"

#include <cassert>
#include <iterator>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace weft::selection {

Id Code::Use(Id id) {
  Facts& facts = builder.facts(id);
  ++facts.uses;
  facts.any_sign = false;
  return id;
}

Id Code::Emit(Op opcode, const Type* type, llvm::ArrayRef<Id> ids, llvm::ArrayRef<uint32_t> rest) {
  if (ids.size() + rest.size() > kMaxOperands) {
    builder.Fail("a SPIR-V instruction may have " + llvm::Twine(kMaxOperands) +
                 " operands at most");
  }
  Line& line = lines_.emplace_back();
  line.location = location_;
  line.id_count = ids.size();
  spirv::Instruction& instruction = line.instruction;
  instruction.opcode = opcode;
  for (const Id id : ids) instruction.operands.push_back(Use(id));
  instruction.operands.append(rest.begin(), rest.end());
  if (type != nullptr) {
    instruction.type = type->id;
    instruction.result = builder.NewId(type);
    builder.facts(instruction.result).position = lines_.size();
  }
  return instruction.result;
}

Id Code::Pure(Op opcode, const Type* type, llvm::ArrayRef<Id> ids,
              llvm::ArrayRef<uint32_t> literals) {
  const Id id = Emit(opcode, type, ids, literals);
  lines_.back().pure = true;
  return id;
}

Id Code::PureOfAnySign(Op opcode, const Type* type, llvm::ArrayRef<Id> ids) {
  const Id id = Pure(opcode, type, ids);
  builder.facts(id).any_sign = true;
  return id;
}

Id Code::Shared(Op opcode, const Type* type, Id first, Id second) {
  Id& id = shared_[{Word(opcode), type->id, first, second}];
  const Id operands[] = {first, second};
  if (id == 0) id = Pure(opcode, type, llvm::ArrayRef(operands, second != 0 ? 2 : 1));
  return id;
}

void Code::StartBlock(Id label) {
  shared_.clear();
  lines_.push_back({.instruction = {.opcode = Op::OpLabel, .result = label}});
}

Id Code::Variable(const Type* pointee) {
  const Type* pointer = types.Pointer(spv::StorageClass::Function, pointee);
  const Id id = builder.NewId(pointer);
  variables_.push_back(
      {.instruction = {Op::OpVariable, pointer->id, id, {Word(spv::StorageClass::Function)}},
       .pure = true});
  return id;
}

const spirv::Instruction& Code::Definition(Id id) const {
  const uint32_t position = builder.facts(id).position;
  return position == 0 ? none_ : lines_[position - 1].instruction;
}

bool Code::TryRetype(Id id, const Type* type) {
  Facts& facts = builder.facts(id);
  if (!std::exchange(facts.any_sign, false)) return false;
  assert(facts.position != 0 && facts.uses == 0);
  facts.type = type;
  lines_[facts.position - 1].instruction.type = type->id;
  return true;
}

void Code::AppendOperands(Id phi, llvm::ArrayRef<Id> ids) {
  assert(builder.failed() || Definition(phi).opcode == Op::OpPhi);
  for (const Id id : ids) {
    lines_[builder.facts(phi).position - 1].instruction.operands.push_back(Use(id));
  }
}

Id Code::Fail(const Type* type, const llvm::Twine& message) {
  builder.Fail(message);
  return globals.Undef(type);
}

// Backwards, so that a whole chain goes in one sweep.
void Code::DropUnused() {
  for (Line& line : llvm::reverse(lines_)) {
    spirv::Instruction& instruction = line.instruction;
    if (!line.pure || builder.facts(instruction.result).uses != 0) continue;
    for (const Id operand : llvm::ArrayRef(instruction.operands).take_front(line.id_count)) {
      assert(builder.facts(operand).uses != 0);
      --builder.facts(operand).uses;
    }
    instruction.opcode = Op::OpNop;
  }
  std::erase_if(lines_,
                [](const Line& line) { return line.pure && line.instruction.opcode == Op::OpNop; });
  std::erase_if(variables_,
                [&](const Line& line) { return builder.facts(line.instruction.result).uses == 0; });
}

void Code::Decorate(const spirv::Instruction& instruction) {
  const Id id = instruction.result;
  const Facts& facts = builder.facts(id);
  if (facts.non_uniform) builder.Decorate(id, spv::Decoration::NonUniform);
  // Only shaders have these two. A kernel says `ContractionOff` once.
  if (builder.kernel()) return;
  if (facts.relaxed) builder.Decorate(id, spv::Decoration::RelaxedPrecision);
  if (facts.precise) builder.Decorate(id, spv::Decoration::NoContraction);
}

std::vector<Code::Line> Code::Finish() {
  DropUnused();
  const auto label = llvm::find_if(
      lines_, [](const Line& line) { return line.instruction.opcode == Op::OpLabel; });
  if (label != lines_.end()) lines_.insert(label + 1, variables_.begin(), variables_.end());
  for (const Line& line : lines_) Decorate(line.instruction);
  variables_.clear();
  location_ = nullptr;
  return std::exchange(lines_, {});
}

}  // namespace weft::selection
