// Turns calls of built-ins into IR.

#ifndef PASSES_PARSE_HLSL_BUILTINS_EMIT_H_
#define PASSES_PARSE_HLSL_BUILTINS_EMIT_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "passes/parse_hlsl/values/value_builder.h"

namespace weft::hlsl {

// Whether emitting it needs no module, and on constants makes no instruction but for an operation
// that does not fold.
bool OnlyComputes(const BuiltinSignature& signature);

// Emits a call. `object` is a method's handle, or for a RayQuery its address. Each argument has its
// parameter's type, and is a pointer unless passed kIn; a string is a pointer to a constant global.
// Returns null for void.
llvm::Value* EmitBuiltin(ValueBuilder& builder, const BuiltinSignature& signature, Value object,
                         llvm::ArrayRef<Value> arguments);

// For Result::kTexel: writes a whole texel, or gives a pointer to it for an atomic operation.
// `sample` may be null.
void EmitTexelStore(ValueBuilder& builder, Value image, Value coordinate, llvm::Value* sample,
                    Value texel);
llvm::Value* EmitTexelPointer(ValueBuilder& builder, Value image, Value coordinate);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_BUILTINS_EMIT_H_
