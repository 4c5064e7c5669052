// Operations are calls to declared functions named `hlsl.<name>.<result>` (target-neutral) or
// `spirv.<name>.<result>` (one SPIR-V instruction). They are variadic, so only the result type is
// part of the name. operation_table.h says what each does.

#ifndef PIPELINE_IR_OPERATIONS_H_
#define PIPELINE_IR_OPERATIONS_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"

namespace weft {

enum class IrOp : uint16_t;  // in operation_table.h

// What an optimizer may assume of an operation; it becomes the declaration's LLVM attributes.
enum class Effect : uint8_t {
  kPure,              // a function of its operands; may be speculated
  kLooksUp,           // the same, but only where the source asks: it reads a constant resource
  kReads,             // also reads memory
  kWrites,            // has any side effect
  kConvergent,        // a function of its operands in the lanes that run it together
  kConvergentWrites,  // both, as a barrier
  kMarksPlace,        // does nothing, but says by its token which iteration it is in
};

// The function that stands for an operation with this result.
llvm::Function* DeclareOperation(llvm::Module& module, IrOp operation, llvm::Type* result);

// A convergent call carries `token` if given.
llvm::CallInst* CallOperation(llvm::IRBuilderBase& builder, IrOp operation, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> operands = {},
                              llvm::Value* token = nullptr);

// The same by name, such as "spirv.OpDot", for the instructions that have no row.
llvm::Function* DeclareOperation(llvm::Module& module, llvm::StringRef name, llvm::Type* result,
                                 Effect effect);
llvm::CallInst* CallOperation(llvm::IRBuilderBase& builder, llvm::StringRef name,
                              llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands,
                              Effect effect, llvm::Value* token = nullptr);

// Whether `value` is a call to this operation, or its declaration.
bool IsOperation(const llvm::Value* value, IrOp operation);

// "hlsl.all" for a call to, or the declaration of, `hlsl.all.i1`. Empty for any other value.
llvm::StringRef OperationName(const llvm::Value* value);

// Whether that name is one of an `hlsl.*` operation.
bool IsNeutralName(llvm::StringRef name);

// The token in the call's `convergencectrl` bundle, or null.
llvm::Value* ConvergenceToken(const llvm::CallBase& call);

// The function that runs the initializers of static variables.
inline constexpr llvm::StringLiteral kStaticInitializer = "weft.initialize_statics";

// A resource as a value: `%"handle.Texture2D<float4>" = type { i32, i32 }`. It is plain data (which
// resource, which element), so it may stand anywhere that a value may; passes treat it as a scalar.
llvm::StructType* HandleType(llvm::LLVMContext& context, llvm::StringRef resource_type);
bool IsHandleType(const llvm::Type* type);

// The operands of `hlsl.handle(ptr @resource, i32 index)`.
struct DirectHandle {
  llvm::GlobalVariable* resource;
  llvm::Value* index;
};
std::optional<DirectHandle> AsDirectHandle(llvm::Value* value);

}  // namespace weft

#endif  // PIPELINE_IR_OPERATIONS_H_
