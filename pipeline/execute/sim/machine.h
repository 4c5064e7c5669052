// The simulator's state. Every value is a row of cells, one for each scalar in it, at a fixed place
// in each lane's registers; SPIR-V has no recursion, so that is enough. Memory is bytes.
//
//   simulation.cc   loads the module, and runs workgroups from barrier to barrier
//   control.cc      moves a wave's lanes through blocks and calls
//   memory.cc       pointers, loads, stores and atomics
//   descriptors.cc  checks that the lanes of an access agree on its descriptor
//   races.cc        checks that threads which share memory are ordered
//   work_graph.cc   passes records from node to node
//   pixels.cc       places threads on a rectangle, and interpolates their inputs
//   addresses.cc    a kernel's pointers as numbers, and its generic ones
//   block_order.cc  where a kernel's lanes meet again
//   the other files each run one kind of instruction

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

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/execute/sim/block_order.h"
#include "pipeline/execute/sim/debug_info.h"
#include "pipeline/execute/sim/sim.h"
#include "pipeline/spirv/operands.h"
#include "pipeline/spirv/scalars.h"
#include "pipeline/spirv/types.h"

namespace weft::sim {

using spirv::Id;
using spirv::Instruction;
using spirv::Type;
using spv::Op;

// A pointer's bits are its object in the upper half and its offset in the lower. An image's or
// a sampler's are its object; combined, the sampler's is in the upper half.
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
  enum class Home : uint8_t { kNowhere, kResource, kWorkgroup, kThread, kRecords };

  Home home = Home::kNowhere;
  Id variable = 0;
  Resource* resource = nullptr;  // its bytes, or else where a thread's come from and go to
  uint64_t start = 0;            // in the memory that is its home
  uint64_t size = 0;
  uint64_t address = 0;  // where it lies if addresses have 32 bits
};

struct Thread {
  std::vector<Cell> registers;
  Memory memory;
  std::array<uint32_t, 3> local_id = {};
  uint64_t number = 0;              // in the whole job
  std::optional<uint64_t> element;  // of the stage's outputs, if they are wanted
  uint32_t position = 0;            // in the workgroup's waves
  uint32_t lane = 0;
  llvm::SmallDenseMap<Id, const Instruction*, 2> last_stores;  // to each of the stage's outputs
  Id came_from = 0;                                            // the block before this one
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
  uint32_t rank = 0;  // in a kernel, of lanes that have taken a branch
};

struct Wave {
  uint32_t index = 0;
  std::vector<Thread> threads;
  Tangle now;                            // has no lanes between two tangles
  std::vector<Tangle> stack;             // the last runs first
  const Instruction* barrier = nullptr;  // that it waits at, with the last tangle's lanes
};

class Races;
class WorkGraph;

struct Machine {
  Machine(Job& job, const Settings& settings);

  const Type& TypeOf(Id value) const { return types[definitions[value].type]; }
  Cells Value(Thread& thread, Id id);

  void Report(Finding::Kind kind, const Instruction& at, const Thread& thread,
              const llvm::Twine& what, Id origin = 0);
  void Add(Finding finding);
  // Reports if a cell is undefined: "thread 3 `use` an undefined value".
  void RequireDefined(const Cell& cell, const Instruction& at, const Thread& thread,
                      const char* use);
  // Ends the run.
  void Fail(const llvm::Twine& message);
  void CannotRun(const Instruction& instruction);
  std::string NameOf(Id id) const;
  // "thread 3", or "pixel (3,5)".
  std::string NameThread(uint64_t number) const;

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
  const DebugInfo debug_info;
  const bool is_kernel;
  const std::optional<BlockOrder> block_order;  // of a kernel
  const std::vector<Id> added_ids;  // in order: those that the module has only for its lines

  std::vector<Slot> slots;  // by id
  std::vector<Cell> constants;
  std::vector<Object> objects;  // the first is what a null pointer points to
  llvm::DenseMap<std::pair<Id, uint64_t>, Cell> heap_descriptors;  // by type and index
  Memory shared;
  Memory records;  // a node's input, and then those that its workgroup has got
  WorkGraph* graph = nullptr;
  Races* races = nullptr;         // if they are looked for
  const Lanes* active = nullptr;  // those that run the instruction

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

// Gives `now` the lanes that run next. Returns false if the wave has ended or waits at a barrier.
bool Schedule(Wave& wave);
// Runs one instruction in those lanes.
void ExecuteNext(Machine& machine, Wave& wave);

// Each of these returns false if the instruction is not one of its own.
bool ExecuteArithmetic(const Step& step);
bool ExecuteConversion(const Step& step);
bool ExecuteAddress(const Step& step);
bool ExecuteExtended(const Step& step);
bool ExecuteOpenCl(const Step& step, uint32_t number);
bool ExecuteComposite(const Step& step);
bool ExecuteMemory(const Step& step);
bool ExecuteImage(const Step& step);
bool ExecuteAcrossLanes(Machine& machine, const Lanes& lanes, const Instruction& at);

// Whether all threads of the group that the instruction's scope names must run it together.
bool IsCollective(Op opcode);

void Print(const Step& step);
void PrintInKernel(const Step& step);

// The bits of the float of that width that a value rounds to.
uint64_t RoundedBits(double value, uint32_t width, spv::FPRoundingMode mode);

// The least room between two objects' addresses, which are multiples of it.
inline constexpr uint64_t kAddressGap = 4096;
// A pointer as 32 bits, and back.
uint32_t Narrow(const Machine& machine, uint64_t pointer);
uint64_t Widen(const Machine& machine, uint32_t address);
// A kernel's pointer may leave its object on either side, and come back.
Cell Advance(Cell pointer, uint64_t bytes);
// The object that such a pointer came from.
const Object& OriginOf(const Machine& machine, const Cell& pointer);

// Null if that lane is not among them.
Thread* FindLane(const Lanes& lanes, uint64_t lane);

// With the helpers that complete its quads.
uint64_t CountPixelThreads(const Rectangle& rectangle);
std::array<uint32_t, 2> PixelOf(const Rectangle& rectangle, uint64_t thread);
// Makes a thread the one with this index, quad by quad.
void PlaceOnPixel(const Rectangle& rectangle, uint64_t index, Thread& thread);
// An input's scalars from `first` on, at an offset from the centre of the thread's pixel.
void Interpolate(const Step& step, const Resource& input, size_t first,
                 std::array<double, 2> offset, Cells value);

// Reports what is undefined in the stage's outputs, when a thread ends.
void CheckOutputs(Machine& machine, Thread& thread);
// Reports lanes that access different descriptors of an array, unless the module allows that.
void CheckDescriptors(Machine& machine, const Lanes& lanes, const Instruction& at);

// Move a value between cells and the memory that a pointer points to.
void Load(const Step& step, const Cell& pointer, const Type& type, Cells value);
void Store(const Step& step, const Cell& pointer, const Type& type, Cells value);

void CopyBytes(const Step& step, const Cell& to, const Cell& from, uint64_t size);

// A scalar in the memory that a pointer points into, without being an access. The offset counts
// from the start of the object.
Cell Peek(const Machine& machine, const Thread& thread, const Cell& pointer,
          const spirv::Place& scalar);

inline const Object& ObjectOf(const Machine& machine, const Cell& pointer) {
  const uint64_t index = pointer.bits >> 32;
  return machine.objects[index < machine.objects.size() ? index : 0];
}

inline uint32_t OffsetOf(const Cell& pointer) { return static_cast<uint32_t>(pointer.bits); }

inline bool IsAtomic(Op opcode) {
  return (opcode >= Op::OpAtomicLoad && opcode <= Op::OpAtomicXor) ||
         opcode == Op::OpAtomicFAddEXT || opcode == Op::OpAtomicFMinEXT ||
         opcode == Op::OpAtomicFMaxEXT || opcode == Op::OpAtomicFlagTestAndSet ||
         opcode == Op::OpAtomicFlagClear;
}

inline bool IsNarrowPointer(const Type& type) {
  return type.Is(Op::OpTypePointer) && type.size == 4;
}

// Such a parameter always points to an object of its own, into which a call copies.
inline bool IsByValue(const Machine& machine, const Instruction& parameter) {
  return machine.is_kernel && parameter.opcode == Op::OpFunctionParameter &&
         machine.annotations.Find(parameter.result, spv::Decoration::FuncParamAttr) ==
             spirv::Word(spv::FunctionParameterAttribute::ByVal);
}

inline bool IsHandle(const Type& type) {
  return type.Is(Op::OpTypeImage) || type.Is(Op::OpTypeSampler) || type.Is(Op::OpTypeSampledImage);
}

inline Cell PointerTo(size_t object, uint64_t offset = 0) {
  return {.bits = uint64_t{object} << 32 | offset};
}
inline constexpr uint32_t kOutOfBounds = 0xFFFFFFFF;  // a pointer's offset

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_MACHINE_H_
