// Pointers, loads, stores and atomics. An index outside its array marks the pointer; using such a
// pointer is reported, reads zeros and writes nothing.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/sim/machine.h"
#include "pipeline/execute/sim/races.h"
#include "pipeline/spirv/heaps.h"

namespace weft::sim {
namespace {

using spirv::Place;

struct Bytes {
  uint8_t* data;
  uint32_t* undefined;  // null for a resource, which is always defined
};

template <typename AMachine, typename AThread>
auto& MemoryOf(const Object& object, AMachine& machine, AThread& thread) {
  return object.home == Object::Home::kWorkgroup ? machine.shared
         : object.home == Object::Home::kRecords ? machine.records
                                                 : thread.memory;
}

std::optional<Bytes> Access(const Step& step, const Cell& pointer, const Place& scalar,
                            const char* verb) {
  Machine& machine = step.machine;
  const Object& object = ObjectOf(machine, pointer);
  if (OffsetOf(pointer) == kOutOfBounds || scalar.offset + scalar.type->size > object.size) {
    // A helper may well lie outside the picture, and with it outside a texture.
    if (step.thread.is_helper) return std::nullopt;
    const Object& origin = OriginOf(machine, pointer);
    machine.Report(Finding::Kind::kOutOfBounds, step.at, step.thread,
                   llvm::Twine(verb) + " outside " +
                       (origin.resource   ? origin.resource->name
                        : origin.variable ? machine.NameOf(origin.variable)
                                          : "all memory"));
    return std::nullopt;
  }
  if (object.home == Object::Home::kResource)
    return Bytes{object.resource->bytes->data() + scalar.offset, nullptr};
  Memory& memory = MemoryOf(object, machine, step.thread);
  const uint64_t at = object.start + scalar.offset;
  return Bytes{memory.bytes.data() + at, memory.undefined.data() + at};
}

// An index into an array of descriptors moves to another object.
Cell ChooseDescriptor(const Machine& machine, Cell pointer, const Type& array, int64_t index) {
  uint64_t each = 1;
  for (const Type* inner = array.element; inner->IsArray(); inner = inner->element)
    each *= inner->count;
  const uint64_t object = (pointer.bits >> 32) + static_cast<uint64_t>(index) * each;
  const bool inside = index >= 0 && index < kOutOfBounds &&
                      (array.count == 0 || index < array.count) &&
                      object < machine.objects.size() &&
                      machine.objects[object].variable == ObjectOf(machine, pointer).variable;
  pointer.bits = inside ? PointerTo(object, OffsetOf(pointer)).bits : pointer.bits | kOutOfBounds;
  return pointer;
}

// Only an access checks a kernel's pointer, and only against its whole object.
void KernelAccessChain(const Step& step, bool steps_over_whole) {
  Place place = {step.TypeAt(0).element};
  for (size_t i = 1; i < step.at.operands.size(); ++i) {
    const auto index = static_cast<uint64_t>(step.Operand(i).Signed(0));
    place = steps_over_whole && i == 1 ? Place{place.type, index * place.type->size}
                                       : place.Part(index);
  }
  step.InheritFromAll();
  step.Result()[0].bits = Advance(step.Operand(0)[0], place.offset).bits;
}

bool TakeFromHeap(const Step& step) {
  const Machine& machine = step.machine;
  const std::optional<spirv::HeapAccess> access = AsHeapAccess(step.at, machine.definitions);
  if (!access) {
    // The way to a buffer's descriptor is followed by the instruction that takes the buffer.
    return step.at.opcode == Op::OpUntypedAccessChainKHR &&
           machine.types[step.Word(0)].WithoutArrays().Is(Op::OpTypeBufferEXT);
  }
  const Row index = step.RowOf(access->index);
  const auto found = machine.heap_descriptors.find({access->type, index.Unsigned(0)});
  step.Result()[0] = found != machine.heap_descriptors.end()
                         ? found->second
                         : Cell{step.RowOf(access->heap).Unsigned(0) | kOutOfBounds};
  step.Result()[0].undefined = index[0].undefined;
  return true;
}

void AccessChain(const Step& step, bool steps_over_whole) {
  if (step.machine.is_kernel) return KernelAccessChain(step, steps_over_whole);
  Cell pointer = step.Operand(0)[0];
  Place place = {step.TypeAt(0).element, OffsetOf(pointer), pointer.steps};
  const Resource* resource = ObjectOf(step.machine, pointer).resource;
  bool inside = true;
  for (size_t i = 1; i < step.at.operands.size(); ++i) {
    const Row row = step.Operand(i);
    const int64_t index = row.Signed(0);
    if (row[0].undefined != 0) pointer.undefined = row[0].undefined;
    if (steps_over_whole && i == 1) {
      const auto stride =
          step.machine.annotations.Find(step.TypeAt(0).id, spv::Decoration::ArrayStride);
      place.offset += static_cast<uint64_t>(index) * stride.value_or(place.type->size);
    } else if (place.type->IsArray() && resource && resource->variable.IsDescriptor() &&
               &place.type->WithoutArrays() == resource->variable.type) {
      pointer = ChooseDescriptor(step.machine, pointer, *place.type, index);
      place.type = place.type->element;
    } else {
      inside &= index >= 0 && index < kOutOfBounds &&
                (place.type->count == 0 || index < place.type->count);
      place = place.Part(index);
    }
  }
  inside &= OffsetOf(pointer) != kOutOfBounds && place.offset < kOutOfBounds;
  pointer.bits = PointerTo(pointer.bits >> 32, inside ? place.offset : kOutOfBounds).bits;
  pointer.steps = place.steps;
  step.Result()[0] = pointer;
}

void ArrayLength(const Step& step) {
  const Cell pointer = step.Operand(0)[0];
  const Place array = Place{step.TypeAt(0).element, OffsetOf(pointer)}.Part(step.Word(1));
  const uint64_t size = ObjectOf(step.machine, pointer).size;
  step.Result()[0] = {size > array.offset ? (size - array.offset) / array.type->stride : 0,
                      pointer.undefined};
}

// Each call starts with its variables undefined, or at their initializers.
void ResetVariable(const Step& step) {
  const Cell pointer = step.Result()[0];
  const Object& object = ObjectOf(step.machine, pointer);
  std::fill_n(step.thread.memory.undefined.begin() + object.start, object.size, step.at.result);
  if (step.Word(1) != 0)
    Store(step, pointer, step.TypeAt(1), step.machine.Value(step.thread, step.Word(1)));
}

// The first thread copies at once. The stride is in the memory that is not the workgroup's.
void CopyInGroup(const Step& step) {
  step.Result()[0] = {1};
  const bool in_wave = step.Operand(0).Unsigned(0) == spirv::Word(spv::Scope::Subgroup);
  if ((in_wave ? step.thread.lane : step.thread.position) != 0) return;
  const Cell to = step.Operand(1)[0], from = step.Operand(2)[0];
  const bool gathers = ObjectOf(step.machine, to).home == Object::Home::kWorkgroup;
  const uint64_t size = step.TypeAt(1).element->size, stride = step.Operand(4).Unsigned(0);
  // One element too many is enough to report.
  const uint64_t count = std::min(step.Operand(3).Unsigned(0), ObjectOf(step.machine, to).size + 1);
  for (uint64_t i = 0; i < count; ++i) {
    CopyBytes(step, Advance(to, i * size * (gathers ? 1 : stride)),
              Advance(from, i * size * (gathers ? stride : 1)), size);
  }
}

// Each lane has every n-th scalar, in a wave of n.
void AccessBlock(const Step& step, const Row& value, decltype(Load)* access) {
  const Type& scalar = *step.TypeAt(0).element;
  for (size_t i = 0; i < value.size(); ++i) {
    const uint64_t index = i * step.machine.wave_size + step.thread.lane;
    access(step, Advance(step.Operand(0)[0], index * scalar.size), scalar, {&value[i], 1});
  }
}

void SetFlag(const Step& step, bool value) {
  const Cell pointer = step.Operand(0)[0];
  Cell flag;
  if (value) {
    Load(step, pointer, *step.TypeAt(0).element, {&flag, 1});
    step.Result()[0] = {flag.bits != 0, flag.undefined};
  }
  flag = {value};
  Store(step, pointer, *step.TypeAt(0).element, {&flag, 1});
}

// What an atomic instruction leaves in memory, or nothing if the instruction is not one.
std::optional<uint64_t> Combine(const Step& step, const Row& old) {
  const Row value = step.Operand(3);
  const uint64_t a = old.Unsigned(0), b = value.Unsigned(0);
  const auto as_float = [&](double it) { return spirv::FloatBits(it, old.width); };
  switch (step.at.opcode) {
    case Op::OpAtomicLoad:
      return a;
    case Op::OpAtomicExchange:
      return b;
    case Op::OpAtomicCompareExchange:
      return a == step.Operand(5).Unsigned(0) ? step.Operand(4).Unsigned(0) : a;
    case Op::OpAtomicIIncrement:
      return a + 1;
    case Op::OpAtomicIDecrement:
      return a - 1;
    case Op::OpAtomicIAdd:
      return a + b;
    case Op::OpAtomicISub:
      return a - b;
    case Op::OpAtomicSMin:
      return std::min(old.Signed(0), value.Signed(0));
    case Op::OpAtomicSMax:
      return std::max(old.Signed(0), value.Signed(0));
    case Op::OpAtomicUMin:
      return std::min(a, b);
    case Op::OpAtomicUMax:
      return std::max(a, b);
    case Op::OpAtomicAnd:
      return a & b;
    case Op::OpAtomicOr:
      return a | b;
    case Op::OpAtomicXor:
      return a ^ b;
    case Op::OpAtomicFAddEXT:
      return as_float(old.Float(0) + value.Float(0));
    case Op::OpAtomicFMinEXT:
      return as_float(std::fmin(old.Float(0), value.Float(0)));
    case Op::OpAtomicFMaxEXT:
      return as_float(std::fmax(old.Float(0), value.Float(0)));
    default:
      return std::nullopt;
  }
}

bool Atomic(const Step& step) {
  const spirv::Entry* entry = spirv::FindOpcode(step.at.opcode);
  if (!entry || !entry->Name().starts_with("OpAtomic") || !entry->has_result) return false;
  const Row old = step.Result();
  Load(step, step.Operand(0)[0], step.ResultType(), old.cells);
  const std::optional<uint64_t> bits = Combine(step, old);
  if (!bits) return false;
  Cell value = {*bits, step.at.opcode == Op::OpAtomicExchange ? 0 : old[0].undefined};
  for (size_t i = 3; i < step.at.operands.size(); ++i)
    value.undefined = std::max(value.undefined, step.Operand(i)[0].undefined);
  if (step.at.opcode != Op::OpAtomicLoad)
    Store(step, step.Operand(0)[0], step.ResultType(), {&value, 1});
  return true;
}

}  // namespace

void Load(const Step& step, const Cell& pointer, const Type& type, Cells value) {
  step.machine.RequireDefined(pointer, step.at, step.thread, "indexes with");
  const Place place = {&type, OffsetOf(pointer), pointer.steps};
  const bool is_descriptor = IsHandle(type.WithoutArrays()) &&
                             ObjectOf(step.machine, pointer).home == Object::Home::kResource;
  for (size_t i = 0; i < value.size(); ++i) {
    value[i] = {};
    if (is_descriptor && OffsetOf(pointer) != kOutOfBounds) {
      value[i].bits = (pointer.bits >> 32) + i;
      continue;
    }
    const Place scalar = place.Scalar(i);
    if (!Access(step, pointer, scalar, "reads")) continue;
    if (Races* races = step.machine.races)
      races->Read(step, ObjectOf(step.machine, pointer), scalar, i);
    value[i] = Peek(step.machine, step.thread, pointer, scalar);
  }
}

// Padding is copied along, so undefined bytes are no finding here.
void CopyBytes(const Step& step, const Cell& to, const Cell& from, uint64_t size) {
  if (size == 0) return;
  const Type block = {.size = std::min<uint64_t>(size, kOutOfBounds)};
  const auto source = Access(step, from, {&block, OffsetOf(from)}, "reads");
  const auto target = Access(step, to, {&block, OffsetOf(to)}, "writes");
  if (!source || !target) return;
  if (Races* races = step.machine.races) {
    races->Read(step, ObjectOf(step.machine, from), {&block, OffsetOf(from)}, 0);
    races->Write(step, ObjectOf(step.machine, to), {&block, OffsetOf(to)}, /*changes=*/true);
  }
  std::memmove(target->data, source->data, block.size);
  for (size_t i = 0; target->undefined && i < block.size; ++i) {
    target->undefined[i] = source->undefined ? source->undefined[i] : 0;
  }
}

Cell Peek(const Machine& machine, const Thread& thread, const Cell& pointer, const Place& scalar) {
  const Object& object = ObjectOf(machine, pointer);
  const uint64_t size = scalar.type->size;
  if (size > sizeof(uint64_t) || scalar.offset + size > object.size) return {};
  Cell cell;
  if (object.home == Object::Home::kResource) {
    cell.bits = object.resource->Read(scalar);
  } else {
    const Memory& memory = MemoryOf(object, machine, thread);
    for (uint64_t i = 0, at = object.start + scalar.offset; i < size; ++i, ++at) {
      cell.bits |= uint64_t{memory.bytes[at]} << 8 * i;
      cell.undefined = std::max(cell.undefined, memory.undefined[at]);
    }
  }
  if (IsNarrowPointer(*scalar.type)) cell.bits = Widen(machine, cell.bits);
  return cell;
}

void Store(const Step& step, const Cell& pointer, const Type& type, Cells value) {
  Machine& machine = step.machine;
  machine.RequireDefined(pointer, step.at, step.thread, "indexes with");
  const Object& object = ObjectOf(machine, pointer);
  if (step.thread.is_helper && object.home == Object::Home::kResource) return;
  const Place place = {&type, OffsetOf(pointer), pointer.steps};
  // A function's parameters may be left partly unwritten, and an output may yet be written again.
  if (object.resource && object.resource->variable.kind == spirv::VariableKind::kOutput)
    step.thread.last_stores[object.variable] = &step.at;
  const bool is_seen =
      object.home == Object::Home::kResource || object.variable == machine.job.function;
  for (size_t i = 0; i < value.size(); ++i) {
    const Place scalar = place.Scalar(i);
    const std::optional<Bytes> bytes = Access(step, pointer, scalar, "writes");
    if (!bytes) continue;
    if (is_seen)
      machine.RequireDefined(value[i], step.at, step.thread,
                             bytes->undefined ? "returns" : "stores");
    if (machine.races) {
      const Cell old = Peek(machine, step.thread, pointer, scalar);
      machine.races->Write(step, object, scalar, old.bits != value[i].bits || old.undefined != 0);
    }
    const uint64_t bits =
        IsNarrowPointer(*scalar.type) ? Narrow(machine, value[i].bits) : value[i].bits;
    std::memcpy(bytes->data, &bits, scalar.type->size);
    if (bytes->undefined) std::fill_n(bytes->undefined, scalar.type->size, value[i].undefined);
  }
}

// What was never written counts only where the fixed stages are sure to read it: threads share a
// hull shader's outputs, and other compilers declare built-ins that nothing uses.
void CheckOutputs(Machine& machine, Thread& thread) {
  if (thread.is_helper || !thread.element) return;
  const bool is_pixel = machine.job.entry_point->model == spv::ExecutionModel::Fragment;
  const bool is_hull = machine.job.entry_point->model == spv::ExecutionModel::TessellationControl;
  for (const auto [index, object] : llvm::enumerate(machine.objects)) {
    if (!object.resource || object.resource->variable.kind != spirv::VariableKind::kOutput)
      continue;
    const spirv::Variable& output = object.resource->variable;
    const bool is_read = is_pixel || (output.built_in == spv::BuiltIn::Position && !is_hull);
    for (uint64_t i = 0; i < output.type->scalars; ++i) {
      const Place scalar = Place{output.type}.Scalar(i);
      const Id origin = Peek(machine, thread, PointerTo(index), scalar).undefined;
      if (origin == 0 || (origin == output.id && !is_read)) continue;
      // A pixel that runs alone has no derivatives, which is no fault of the shader's.
      const Op source = machine.definitions[origin].opcode;
      if (!machine.job.pixels && source >= Op::OpDPdx && source <= Op::OpFwidthCoarse) continue;
      const Instruction* store = thread.last_stores.lookup(output.id);
      machine.Report(Finding::Kind::kUndefinedValue,
                     store ? *store : machine.definitions[output.id], thread,
                     "leaves " + object.resource->name + PathAt(*output.type, scalar.offset) +
                         " with an undefined value",
                     origin == output.id ? 0 : origin);
      break;
    }
  }
}

bool ExecuteMemory(const Step& step) {
  const auto cells = [&](Id id) { return step.machine.Value(step.thread, id); };
  switch (step.at.opcode) {
    case Op::OpVariable:
      ResetVariable(step);
      return true;
    case Op::OpLoad:
      Load(step, step.Operand(0)[0], step.ResultType(), cells(step.at.result));
      return true;
    case Op::OpStore:
    case Op::OpAtomicStore: {
      const size_t value = step.at.opcode == Op::OpStore ? 1 : 3;
      Store(step, step.Operand(0)[0], step.TypeAt(value), cells(step.Word(value)));
      return true;
    }
    case Op::OpCopyMemory: {
      const Type& type = *step.TypeAt(0).element;
      std::vector<Cell> value(type.scalars);
      Load(step, step.Operand(1)[0], type, value);
      Store(step, step.Operand(0)[0], type, value);
      return true;
    }
    case Op::OpCopyMemorySized:
      CopyBytes(step, step.Operand(0)[0], step.Operand(1)[0], step.Operand(2).Unsigned(0));
      return true;
    case Op::OpGroupAsyncCopy:
      CopyInGroup(step);
      return true;
    case Op::OpSubgroupBlockReadINTEL:
      AccessBlock(step, step.Result(), Load);
      return true;
    case Op::OpSubgroupBlockWriteINTEL:
      AccessBlock(step, step.Operand(1), Store);
      return true;
    case Op::OpAtomicFlagTestAndSet:
    case Op::OpAtomicFlagClear:
      SetFlag(step, step.at.opcode == Op::OpAtomicFlagTestAndSet);
      return true;
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      AccessChain(step, /*steps_over_whole=*/false);
      return true;
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain:
      AccessChain(step, /*steps_over_whole=*/true);
      return true;
    case Op::OpUntypedAccessChainKHR:
    case Op::OpBufferPointerEXT:
      return TakeFromHeap(step);
    case Op::OpArrayLength:
      ArrayLength(step);
      return true;
    default:
      return step.at.opcode >= Op::OpAtomicLoad && Atomic(step);
  }
}

}  // namespace weft::sim
