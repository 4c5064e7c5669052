// Constants, and the instructions that only move scalars about.

#include <algorithm>
#include <cstddef>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

// Where the part that the literals from `first` on select starts among a composite's scalars.
size_t FirstScalar(const Step& step, const Type* type, size_t first) {
  size_t start = 0;
  for (const uint32_t index : llvm::drop_begin(step.at.operands, first)) {
    if (index < type->members.size()) {
      start += type->members[index].first_scalar;
      type = type->members[index].type;
    } else if (type->element) {
      type = type->element;
      start += index * type->scalars;
    }
  }
  return start;
}

void Construct(const Step& step) {
  const Row result = step.Result();
  size_t next = 0;
  for (const Id part : step.at.operands) {
    for (const Cell& cell : step.machine.Value(step.thread, part)) result[next++] = cell;
  }
}

void Shuffle(const Step& step) {
  const Row result = step.Result(), left = step.Operand(0), right = step.Operand(1);
  for (size_t i = 0; i < result.size(); ++i) {
    const uint32_t index = step.Word(2 + i);
    result[i] = index < left.size() ? left[index] : right[index - left.size()];
    if (index >= left.size() + right.size()) step.MakeUndefined(i);
  }
}

void Select(const Step& step) {
  const Row result = step.Result(), condition = step.Operand(0);
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = step.Operand(condition.Unsigned(i) != 0 ? 1 : 2)[i];
    if (condition[i].undefined != 0) result[i].undefined = condition[i].undefined;
  }
}

void AccessDynamically(const Step& step, bool insert) {
  const Row result = step.Result(), vector = step.Operand(0);
  const Cell index = step.Operand(insert ? 2 : 1)[0];
  if (insert) {
    result.Assign(vector);
    result[index.bits] = step.Operand(1)[0];
  } else {
    result[0] = vector[index.bits];
  }
  if (index.undefined == 0 && index.bits < vector.size()) return;
  for (Cell& cell : result.cells)
    cell.undefined = index.undefined != 0 ? index.undefined : step.at.result;
}

void Bitcast(const Step& step) {
  const Row result = step.Result(), source = step.Operand(0);
  if (result.size() == source.size()) return result.Assign(source);
  llvm::APInt bits(std::max(source.size() * source.width, result.size() * result.width), 0);
  for (size_t i = 0; i < source.size(); ++i)
    bits.insertBits(source.Unsigned(i), i * source.width, source.width);
  const size_t each = std::max<size_t>(source.size() / result.size(), 1);
  for (size_t i = 0; i < result.size(); ++i) {
    const Row parts = {source.cells.subspan(i * source.size() / result.size(), each), source.width};
    result[i] = {bits.extractBitsAsZExtValue(result.width, i * result.width), parts.Undefined()};
  }
}

void Transpose(const Step& step) {
  const Row result = step.Result(), source = step.Operand(0);
  const size_t columns = step.ResultType().count, rows = result.size() / columns;
  for (size_t i = 0; i < result.size(); ++i) result[i] = source[i % rows * columns + i / rows];
}

void Fill(const Step& step, Cell value) {
  std::ranges::fill(step.machine.Value(step.thread, step.at.result), value);
}

}  // namespace

bool ExecuteComposite(const Step& step) {
  switch (step.at.opcode) {
    case Op::OpUndef:
      Fill(step, {.undefined = step.at.result});
      return true;
    case Op::OpConstant:
    case Op::OpConstantTrue:
    case Op::OpConstantFalse:
    case Op::OpConstantNull:
    case Op::OpSpecConstant:
    case Op::OpSpecConstantTrue:
    case Op::OpSpecConstantFalse:
      Fill(step, {*step.machine.definitions.Constant(step.at.result) &
                  llvm::maxUIntN(step.Result().width)});
      return true;
    case Op::OpIsHelperInvocationEXT:
      Fill(step, {step.thread.is_helper});
      return true;
    case Op::OpConstantComposite:
    case Op::OpSpecConstantComposite:
    case Op::OpCompositeConstruct:
      Construct(step);
      return true;
    case Op::OpCompositeExtract: {
      const Row result = step.Result(), source = step.Operand(0);
      const size_t start = FirstScalar(step, &step.TypeAt(0), 1);
      for (size_t i = 0; i < result.size(); ++i) result[i] = source[start + i];
      return true;
    }
    case Op::OpCompositeInsert: {
      const Row result = step.Result();
      size_t next = FirstScalar(step, &step.ResultType(), 2);
      result.Assign(step.Operand(1));
      for (const Cell& cell : step.machine.Value(step.thread, step.Word(0))) result[next++] = cell;
      return true;
    }
    case Op::OpCopyObject:
    case Op::OpCopyLogical:
    case Op::OpExpectKHR:
    case Op::OpPtrCastToGeneric:
    case Op::OpGenericCastToPtr:
    case Op::OpImage:
      step.Result().Assign(step.Operand(0));
      return true;
    case Op::OpSampledImage:
      step.InheritFromAll();
      step.Result()[0].bits =
          step.Operand(1).Unsigned(0) << 32 | static_cast<uint32_t>(step.Operand(0).Unsigned(0));
      return true;
    case Op::OpVectorShuffle:
      Shuffle(step);
      return true;
    case Op::OpSelect:
      Select(step);
      return true;
    case Op::OpVectorExtractDynamic:
    case Op::OpVectorInsertDynamic:
      AccessDynamically(step, step.at.opcode == Op::OpVectorInsertDynamic);
      return true;
    case Op::OpBitcast:
      Bitcast(step);
      return true;
    case Op::OpTranspose:
      Transpose(step);
      return true;
    default:
      return false;
  }
}

}  // namespace weft::sim
