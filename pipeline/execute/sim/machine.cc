#include "pipeline/execute/sim/machine.h"

#include <algorithm>

#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/lines.h"

namespace weft::sim {
namespace {

constexpr size_t kMaxFindings = 100;

}  // namespace

Machine::Machine(Job& job, const Settings& settings)
    : job(job),
      settings(settings),
      definitions(job.module),
      annotations(job.module),
      types(job.reflection.types),
      slots(job.module.bound),
      constants(1),
      objects(1) {}

Cells Machine::Value(Thread& thread, Id id) {
  const Slot slot = slots[id < slots.size() ? id : 0];
  return {(slot.is_constant ? constants : thread.registers).data() + slot.start, slot.size};
}

std::string Machine::NameOf(Id id) const {
  const std::string_view name = annotations.Name(id);
  return "%" + (name.empty() ? std::to_string(id) : std::string(name));
}

void Machine::Report(Finding::Kind kind, const Instruction& at, const Thread& thread,
                     const llvm::Twine& what, Id origin) {
  if (findings.size() >= kMaxFindings || !reported.insert({&at, kind}).second) return;
  Finding finding = {kind,
                     ("thread " + llvm::Twine(thread.number) + " " + what).str(),
                     spirv::Locate(job.module, at),
                     {}};
  if (origin != 0) {
    finding.message += " from " + NameOf(origin) + " = " +
                       std::string(spirv::OpcodeName(definitions[origin].opcode));
    finding.origin = spirv::Locate(job.module, definitions[origin]);
  }
  findings.push_back(std::move(finding));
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
