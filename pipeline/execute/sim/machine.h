// The simulator's state. Every value is a row of cells, one for each scalar in it, at a fixed place
// in each lane's registers; SPIR-V has no recursion, so that is enough. Memory is bytes.
//
//   sim.cc          loads the module, and runs workgroups from barrier to barrier
//   control.cc      moves a wave's lanes through blocks and calls
//   memory.cc       pointers, loads, stores and atomics
//   descriptors.cc  checks that the lanes of an access agree on its descriptor
//   arithmetic.cc, extended.cc, composites.cc, waves.cc, images.cc      the other instructions

#ifndef PIPELINE_EXECUTE_SIM_MACHINE_H_
#define PIPELINE_EXECUTE_SIM_MACHINE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/execute/sim/sim.h"
#include "pipeline/spirv/operands.h"
#include "pipeline/spirv/scalars.h"
#include "pipeline/spirv/types.h"

namespace weft::sim {

using spirv::Id;
using spirv::Instruction;
using spirv::Type;
using spv::Op;

// A pointer's bits are its object in the upper half and its offset in the lower. An image's are its
// object.
struct Cell {
  uint64_t bits = 0;
  uint32_t undefined = 0;         // if so, the id of the instruction or variable that it came from
  spirv::MatrixSteps steps = {};  // of what a pointer points to
};

using Cells = std::span<Cell>;

struct Memory {
  std::vector<uint8_t> bytes;
  std::vector<uint32_t> undefined;  // for each byte, as in a cell
};

// A variable, or one descriptor of an array.
struct Object {
  enum class Home : uint8_t { kNowhere, kResource, kWorkgroup, kThread };

  Home home = Home::kNowhere;
  Id variable = 0;
  Resource* resource = nullptr;  // its bytes, or else where a thread's come from and go to
  uint64_t start = 0;            // in the workgroup's or the thread's memory
  uint64_t size = 0;
};

struct Thread {
  std::vector<Cell> registers;
  Memory memory;
  std::array<uint32_t, 3> local_id = {};
  uint64_t number = 0;  // in the whole job
  uint32_t lane = 0;
  Id came_from = 0;  // the block before this one
  bool is_helper = false;
  bool is_killed = false;
};

using Lanes = llvm::SmallVector<Thread*, 8>;  // in the order of their lanes

// Lanes that wait to run together from some instruction.
struct Tangle {
  Lanes lanes;
  const Instruction* next = nullptr;
  Id block = 0;
  // Whether lanes that branch to the block join this tangle, and those that return if it is a
  // call's.
  enum class Kind : uint8_t { kReady, kJoin, kCall } kind = Kind::kReady;
};

struct Wave {
  uint32_t index = 0;
  std::vector<Thread> threads;
  std::vector<Tangle> stack;             // the last runs first
  const Instruction* barrier = nullptr;  // that it waits at, with the last tangle's lanes
};

struct Machine {
  Machine(Job& job, const Settings& settings);

  const Type& TypeOf(Id value) const { return types[definitions[value].type]; }
  Cells Value(Thread& thread, Id id);

  void Report(Finding::Kind kind, const Instruction& at, const Thread& thread,
              const llvm::Twine& what, Id origin = 0);
  // Reports if a cell is undefined: "thread 3 `use` an undefined value".
  void RequireDefined(const Cell& cell, const Instruction& at, const Thread& thread,
                      const char* use);
  // Ends the run.
  void Fail(const llvm::Twine& message);
  std::string NameOf(Id id) const;

  // Where a value's cells are.
  struct Slot {
    uint32_t start = 0;
    uint32_t size = 0;
    bool is_constant = true;
  };

  Job& job;
  const Settings& settings;
  const spirv::Definitions definitions;
  const spirv::Annotations annotations;
  const spirv::Types& types;

  std::vector<Slot> slots;  // by id
  std::vector<Cell> constants;
  std::vector<Object> objects;  // the first is what a null pointer points to
  Memory shared;

  uint32_t wave_size = 1;
  uint64_t steps = 0;
  std::vector<Finding> findings;
  std::set<std::pair<const Instruction*, Finding::Kind>> reported;
  std::optional<std::string> failure;
};

// The scalars of an operand or a result.
struct Row {
  // A scalar stands for a vector of its copies.
  Cell& operator[](size_t index) const { return cells[index < cells.size() ? index : 0]; }
  size_t size() const { return cells.size(); }
  uint64_t Unsigned(size_t index) const { return (*this)[index].bits; }
  int64_t Signed(size_t index) const { return llvm::SignExtend64(Unsigned(index), width); }
  double Float(size_t index) const { return spirv::FloatValue(Unsigned(index), width); }
  uint32_t Undefined() const;

  void SetInteger(size_t index, uint64_t bits) const {
    (*this)[index].bits = bits & llvm::maxUIntN(width);
  }
  void SetFloat(size_t index, double value) const {
    (*this)[index].bits = spirv::FloatBits(value, width);
  }
  double Round(double value) const {
    return spirv::FloatValue(spirv::FloatBits(value, width), width);
  }
  void Assign(const Row& other) const;

  Cells cells;
  uint32_t width;  // of each scalar; 64 in a struct or an array
};

// One instruction in one thread.
struct Step {
  uint32_t Word(size_t index) const { return spirv::OperandAt(at, index); }
  const Type& TypeAt(size_t index) const { return machine.TypeOf(Word(index)); }
  const Type& ResultType() const { return machine.types[at.type]; }
  Row Operand(size_t index) const { return RowOf(Word(index)); }
  Row Result() const { return RowOf(at.result); }
  Row RowOf(Id id) const;

  // Makes each result undefined if the same scalar of an operand from `first` on is; or if any is.
  void InheritByComponent(size_t first = 0) const;
  void InheritFromAll(size_t first = 0) const;
  void MakeUndefined(size_t index) const { Result()[index].undefined = at.result; }

  Machine& machine;
  Thread& thread;
  const Instruction& at;
};

// Runs a wave until it ends, or waits at a barrier.
void RunWave(Machine& machine, Wave& wave);

// Each of these returns false if the instruction is not one of its own.
bool ExecuteArithmetic(const Step& step);
bool ExecuteExtended(const Step& step);
bool ExecuteComposite(const Step& step);
bool ExecuteMemory(const Step& step);
bool ExecuteImage(const Step& step);
bool ExecuteAcrossLanes(Machine& machine, const Lanes& lanes, const Instruction& at);

// Reports lanes that access different descriptors of an array, unless the module allows that.
void CheckDescriptors(Machine& machine, const Lanes& lanes, const Instruction& at);

// Move a value between cells and the memory that a pointer points to.
void Load(const Step& step, const Cell& pointer, const Type& type, Cells value);
void Store(const Step& step, const Cell& pointer, const Type& type, Cells value);

inline bool IsHandle(const Type& type) {
  return type.Is(Op::OpTypeImage) || type.Is(Op::OpTypeSampler) || type.Is(Op::OpTypeSampledImage);
}

inline Cell PointerTo(size_t object, uint64_t offset = 0) {
  return {.bits = uint64_t{object} << 32 | offset};
}
inline constexpr uint32_t kOutOfBounds = 0xFFFFFFFF;  // a pointer's offset

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_MACHINE_H_
