// A kernel's pointers as numbers. Those of 64 bits are a cell's own bits. For 32, the objects lie
// in a row, with gaps in which a pointer is still known as its neighbour's.

#include <algorithm>
#include <cstdint>

#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

using spv::StorageClass;

// The parameters of a function that runs by itself point to its thread's own memory.
StorageClass StorageOf(const Machine& machine, const Cell& pointer) {
  const auto storage = spirv::OperandAt<StorageClass>(
      machine.definitions.TypeOf(OriginOf(machine, pointer).variable), 0);
  return storage == StorageClass::Generic ? StorageClass::Function : storage;
}

}  // namespace

const Object& OriginOf(const Machine& machine, const Cell& pointer) {
  return ObjectOf(machine, {pointer.bits + (machine.is_kernel ? 1U << 30 : 0)});
}

Cell Advance(Cell pointer, uint64_t bytes) {
  // Any further, and it would be in another object.
  pointer.bits += llvm::isInt<31>(static_cast<int64_t>(bytes)) ? bytes : 1U << 30;
  return pointer;
}

uint32_t Narrow(const Machine& machine, uint64_t pointer) {
  return static_cast<uint32_t>(OriginOf(machine, {pointer}).address + pointer);
}

uint64_t Widen(const Machine& machine, uint32_t address) {
  const auto next = std::ranges::upper_bound(machine.objects, uint64_t{address} + kAddressGap / 2,
                                             {}, &Object::address);
  const size_t index = next - machine.objects.begin() - 1;
  return PointerTo(index).bits + address - machine.objects[index].address;
}

bool ExecuteAddress(const Step& step) {
  const Machine& machine = step.machine;
  const auto give = [&](uint64_t bits) {
    step.InheritFromAll();
    step.Result().SetInteger(0, bits);
    return true;
  };
  switch (step.at.opcode) {
    case Op::OpConvertPtrToU:
      return IsNarrowPointer(step.TypeAt(0)) && give(Narrow(machine, step.Operand(0).Unsigned(0)));
    case Op::OpConvertUToPtr:
      return IsNarrowPointer(step.ResultType()) &&
             give(Widen(machine, step.Operand(0).Unsigned(0)));
    case Op::OpPtrDiff:
      return give((step.Operand(0).Signed(0) - step.Operand(1).Signed(0)) /
                  static_cast<int64_t>(std::max<uint64_t>(step.TypeAt(0).element->size, 1)));
    case Op::OpGenericCastToPtrExplicit: {
      const Cell pointer = step.Operand(0)[0];
      const bool is_there = spirv::Word(StorageOf(machine, pointer)) == step.Word(1);
      step.Result()[0] = {is_there ? pointer.bits : 0, pointer.undefined};
      return true;
    }
    case Op::OpGenericPtrMemSemantics:
      return give(spirv::Word(StorageOf(machine, step.Operand(0)[0]) == StorageClass::Workgroup
                                  ? spv::MemorySemanticsMask::WorkgroupMemory
                                  : spv::MemorySemanticsMask::CrossWorkgroupMemory));
    default:
      return false;
  }
}

}  // namespace weft::sim
