// A built-in function or method is a row: its name, its form, and how a call becomes IR.

#ifndef PASSES_PARSE_HLSL_BUILTINS_ROW_H_
#define PASSES_PARSE_HLSL_BUILTINS_ROW_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "passes/parse_hlsl/builtins/emit.h"
#include "passes/parse_hlsl/builtins/form.h"
#include "passes/parse_hlsl/builtins/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::hlsl {

struct BuiltinCall;

// Gives the call's value: null for void, or after an error.
using Emitter = llvm::Value* (*)(const BuiltinCall& call);

// Corrects the signature that a form gave, where the notation cannot say enough. Returns whether it
// applies.
using Refiner = bool (*)(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature);

using ArgumentTest = bool (*)(const Type* parameter, const Type* argument);

// An operation, or one for each kind of scalar that an argument may have.
struct Operations {
  constexpr Operations() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): rows name one operation.
  constexpr Operations(IrOp any) : Operations(any, any, any) {}
  constexpr Operations(IrOp on_floats, IrOp on_signed, IrOp on_unsigned)
      : on_floats(on_floats), on_signed(on_signed), on_unsigned(on_unsigned) {}

  IrOp For(Scalar scalar) const {
    return IsFloat(scalar) ? on_floats : IsSigned(scalar) ? on_signed : on_unsigned;
  }

  IrOp on_floats = IrOp::kNone;
  IrOp on_signed = IrOp::kNone;
  IrOp on_unsigned = IrOp::kNone;
};

struct Lowering {
  Emitter emit;
  Operations operation = {};
  int32_t variant = -1;  // tells apart the rows that share an emitter
  Refiner refine = nullptr;
  const char* refusal = nullptr;
  ArgumentTest dxc_takes = nullptr;  // where DXC takes less than the form does
  bool is_choice = false;            // of its second or third argument, by its first
  bool takes_long_vectors = false;   // in its `#` slots; a `*` slot always does
  bool has_effect = false;           // though it has a result and no `out` parameter
};

// Of rows with one name, the first whose form fits the arguments is taken.
struct BuiltinRow {
  std::string_view name;
  Form form;
  Lowering lowering;
  uint64_t objects = 0;  // a method of the objects with any of these traits; 0 for a function
};

struct BuiltinCall {
  ValueBuilder& builder;
  llvm::IRBuilder<>& ir;
  const BuiltinSignature& signature;
  Value object;
  llvm::ArrayRef<Value> arguments;

  llvm::Value* operator[](size_t index) const { return arguments[index].ir; }
  const BuiltinRow& row() const { return *signature.row; }
  int32_t variant() const { return row().lowering.variant; }
  Scalar scalar(size_t index = 0) const { return arguments[index].type->scalar; }
  llvm::Type* result() const { return builder.Lower(signature.result); }

  // Calls the row's operation, on operands of the type `scalar`.
  llvm::Value* Operation(llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands,
                         Scalar scalar = Scalar::kUint) const;
  // Reports "'name' message", and returns null.
  llvm::Value* Error(const llvm::Twine& message) const;
};

// The operation on the object if any, the arguments, and the variant if any.
llvm::Value* EmitDirectly(const BuiltinCall& call);
// The same, but a matrix in a `*` slot goes row by row.
llvm::Value* EmitByRows(const BuiltinCall& call);
// The error that the row's `refusal` words.
llvm::Value* EmitRefusal(const BuiltinCall& call);

constexpr Lowering Direct(Operations operation, int32_t variant = -1) {
  return {EmitDirectly, operation, variant};
}
constexpr Lowering Each(Operations operation, int32_t variant = -1) {
  return {EmitByRows, operation, variant};
}
constexpr Lowering Refuse(const char* reason = "has no equivalent in Vulkan") {
  return {.emit = EmitRefusal, .refusal = reason};
}

constexpr Lowering InDxcOnlyFor(ArgumentTest test, Lowering lowering) {
  lowering.dxc_takes = test;
  return lowering;
}

// The low and the high word of a 64-bit scalar, as a vector.
llvm::Value* SplitIntoWords(llvm::IRBuilder<>& ir, llvm::Value* value);

// Before an access to `object`: a rasterizer-ordered view needs the critical section to have begun.
void OrderAccess(ValueBuilder& builder, const Type* object);

// The form's parameters as an object with these traits has them.
llvm::SmallVector<Slot, 8> ParametersOf(const Form& form, ObjectTraits traits);

// The order of the tables. Lengths come first, so that a search compares few characters.
constexpr bool Precedes(std::string_view a, std::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// Sorts a table by name while weft is compiled. Rows of one name keep their order.
template <size_t N>
consteval std::array<BuiltinRow, N> SortedByName(const BuiltinRow (&rows)[N]) {
  std::array<BuiltinRow, N> sorted = std::to_array(rows);
  for (auto next = sorted.begin(); next != sorted.end(); ++next) {
    const auto place =
        std::ranges::upper_bound(sorted.begin(), next, next->name, Precedes, &BuiltinRow::name);
    std::rotate(place, next, next + 1);
  }
  return sorted;
}

using BuiltinTable = std::span<const BuiltinRow>;

BuiltinTable MathBuiltins();
BuiltinTable MatrixBuiltins();
BuiltinTable BitBuiltins();
BuiltinTable WaveBuiltins();
BuiltinTable SynchronizationBuiltins();
BuiltinTable StageBuiltins();
BuiltinTable TessellationBuiltins();
BuiltinTable RayBuiltins();
BuiltinTable NodeBuiltins();
BuiltinTable TessellationBuiltins();
BuiltinTable VulkanBuiltins();
BuiltinTable TextureBuiltins();
BuiltinTable BufferBuiltins();

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_BUILTINS_ROW_H_
