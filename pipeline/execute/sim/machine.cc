#include "pipeline/execute/sim/machine.h"

#include <algorithm>

#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/lines.h"

namespace weft::sim {
namespace {

constexpr size_t kMaxFindings = 100;

// The names of files that only lines mention.
std::vector<Id> AddedIds(const Job& job) {
  if (!job.has_added_lines) return {};
  std::set<Id> files;
  for (const auto& section : job.module.sections) {
    for (const Instruction& it : section) {
      if (it.opcode == Op::OpLine) files.insert(spirv::OperandAt(it, 0));
    }
  }
  for (const auto& section : job.module.sections) {
    for (const Instruction& it : section) {
      if (it.opcode == Op::OpSource || it.opcode == Op::OpExtInst)
        files.erase(spirv::OperandAt(it, 2));
    }
  }
  return {files.begin(), files.end()};
}

}  // namespace

Machine::Machine(Job& job, const Settings& settings)
    : job(job),
      settings(settings),
      definitions(job.module),
      annotations(job.module),
      types(job.reflection.types),
      debug_info(job.module, definitions),
      is_kernel(job.IsKernel()),
      block_order(is_kernel ? std::optional(BlockOrder(job.module, definitions)) : std::nullopt),
      added_ids(AddedIds(job)),
      slots(job.module.bound),
      constants(1),
      objects(1) {}

Cells Machine::Value(Thread& thread, Id id) {
  const Slot slot = slots[id < slots.size() ? id : 0];
  return {(slot.is_constant ? constants : thread.registers).data() + slot.start, slot.size};
}

std::string Machine::NameOf(Id id) const {
  const std::string_view name = annotations.Name(id);
  const auto added = std::ranges::lower_bound(added_ids, id) - added_ids.begin();
  return "%" + (name.empty() ? std::to_string(id - added) : std::string(name));
}

std::string Machine::NameThread(uint64_t number) const {
  if (!job.pixels) return "thread " + std::to_string(number);
  const auto [x, y] = PixelOf(*job.pixels, number);
  return "pixel (" + std::to_string(x) + "," + std::to_string(y) + ")";
}

void Machine::Report(Finding::Kind kind, const Instruction& at, const Thread& thread,
                     const llvm::Twine& what, Id origin) {
  if (findings.size() >= kMaxFindings || !reported.insert({&at, kind}).second) return;
  Finding finding = {.kind = kind,
                     .message = (NameThread(thread.number) + " " + what).str(),
                     .location = spirv::Locate(job.module, at),
                     .thread = thread.number};
  if (origin != 0) {
    finding.message += " from " + NameOf(origin) + " = " +
                       std::string(spirv::OpcodeName(definitions[origin].opcode));
    finding.origin = spirv::Locate(job.module, definitions[origin]);
    finding.note = "the value comes from here";
  }
  Add(std::move(finding));
}

void Machine::Add(Finding finding) {
  if (findings.size() < kMaxFindings) findings.push_back(std::move(finding));
}

void Machine::RequireDefined(const Cell& cell, const Instruction& at, const Thread& thread,
                             const char* use) {
  if (cell.undefined == 0) return;
  Report(Finding::Kind::kUndefinedValue, at, thread, llvm::Twine(use) + " an undefined value",
         cell.undefined);
}

void Machine::Fail(const llvm::Twine& message) {
  if (!failure) failure = message.str();
}

void Machine::CannotRun(const Instruction& instruction) {
  Fail("the simulator cannot run " + llvm::Twine(spirv::OpcodeName(instruction.opcode)));
}

Thread* FindLane(const Lanes& lanes, uint64_t lane) {
  const auto* found = std::ranges::lower_bound(lanes, lane, {}, &Thread::lane);
  return found != lanes.end() && (*found)->lane == lane ? *found : nullptr;
}

uint32_t Row::Undefined() const {
  const auto cell = std::ranges::find_if(cells, [](const Cell& it) { return it.undefined != 0; });
  return cell == cells.end() ? 0 : cell->undefined;
}

void Row::Assign(const Row& other) const {
  for (size_t i = 0; i < size(); ++i) cells[i] = other[i];
}

// What has no scalars gets the first constant, so that any operand has a cell to read.
Row Step::RowOf(Id id) const {
  const Cells cells = machine.Value(thread, id);
  const uint32_t width = machine.TypeOf(id).width;
  return {cells.empty() ? Cells(machine.constants.data(), 1) : cells, width != 0 ? width : 64};
}

void Step::InheritByComponent(size_t first) const {
  const Row result = Result();
  for (Cell& cell : result.cells) cell = {};
  for (size_t index = first; index < at.operands.size(); ++index) {
    const Row operand = Operand(index);
    for (size_t i = 0; i < result.size(); ++i) {
      if (operand[i].undefined != 0) result[i].undefined = operand[i].undefined;
    }
  }
}

void Step::InheritFromAll(size_t first) const {
  uint32_t undefined = 0;
  for (size_t index = first; index < at.operands.size() && undefined == 0; ++index) {
    undefined = Operand(index).Undefined();
  }
  for (Cell& cell : Result().cells) cell = {.undefined = undefined};
}

}  // namespace weft::sim
