// A port is a parameter or result of a shader, tied to the stage variables that carry it. There is
// one variable for each semantic, so a struct is spread over several, an array of structs becomes
// several arrays, and SPIR-V's built-ins have types of their own:
//
//   struct V { float4 p : SV_Position; bool b : B; float2 c : SV_ClipDistance1; };
//
//   p: variable(@Position)    b: variable(@out.var.B)    c: variable(@ClipDistance), first(1)
//
// It is a declaration whose leaves have the attributes that attributes.def lists from `variable`
// on. An input with no `variable` and no `operation` is zero. A port may spell an array or a matrix
// as a struct, to give each element a variable.

#ifndef PIPELINE_IR_PORTS_H_
#define PIPELINE_IR_PORTS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/declaration.h"

namespace weft {

// `vertex` indexes the outer array of each variable, and is null where there is none. `path` leads
// to the part of the port that is wanted, whose LLVM type is `type`.
llvm::Value* LoadPort(llvm::IRBuilderBase& builder, Declaration port, llvm::Type* type,
                      llvm::Value* vertex = nullptr, llvm::ArrayRef<llvm::Value*> path = {});
void StorePort(llvm::IRBuilderBase& builder, Declaration port, llvm::Value* value,
               llvm::Value* vertex = nullptr, llvm::ArrayRef<llvm::Value*> path = {});

// The same for an array that holds a value for each vertex.
llvm::Value* LoadEachVertex(llvm::IRBuilderBase& builder, Declaration port, llvm::Type* array);
void StoreEachVertex(llvm::IRBuilderBase& builder, Declaration port, llvm::Value* array);

// Whether a stage can hand a value of this type to another: it holds no object, and has a size.
bool HoldsOnlyNumbers(DeclaredType whole);

// The number of scalars in a scalar, a vector, or arrays of them.
uint64_t ScalarCount(llvm::Type* type);

}  // namespace weft

#endif  // PIPELINE_IR_PORTS_H_
