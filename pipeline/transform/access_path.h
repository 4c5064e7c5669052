// Pointers as SPIR-V sees them: a root and a typed path into it, never a byte offset.

#ifndef PIPELINE_TRANSFORM_ACCESS_PATH_H_
#define PIPELINE_TRANSFORM_ACCESS_PATH_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"

namespace weft {

using Indices = llvm::SmallVector<llvm::Value*, 4>;

// The number of members of a struct, array or vector, and otherwise 0.
uint64_t MemberCount(const llvm::Type* type);
llvm::Type* MemberType(llvm::Type* container, uint64_t index);
// Two to four float vectors, which SPIR-V loads and multiplies as one value.
bool IsMatrixType(const llvm::Type* type);
bool ContainsHandle(llvm::Type* type);
// The index, if it is a constant within `container`.
std::optional<unsigned> ConstantIndex(const llvm::Value* index, const llvm::Type* container);

// Appends the zeros that lead from `outer` to its first member of type `inner`, if it has one.
bool AppendFoldedZeros(llvm::Type* outer, llvm::Type* inner, Indices& indices);
// Whether `step` only descends into its source type, without pointer arithmetic.
bool IsTypedStep(const llvm::GEPOperator& step);

// Whether the module is a kernel's, whose pointers are addresses.
bool HasPhysicalPointers(const llvm::Module& module);

// What `pointer` is derived from by `getelementptr`.
llvm::Value* RootOf(llvm::Value* pointer);

struct TypedPath {
  llvm::Value* root = nullptr;
  // The type that the indices start in: that of a variable, and otherwise the outermost one that
  // the path names. Null if the path is not typed.
  llvm::Type* type = nullptr;
  Indices indices;
};

// The path of an access of type `accessed`, with folded zeros put back.
TypedPath PathOf(llvm::Value* pointer, llvm::Type* accessed);

// The address of a member of the `type` at `pointer`, in one step from the root where possible.
llvm::Value* MemberAddress(llvm::IRBuilderBase& builder, llvm::Value* pointer, llvm::Type* type,
                           llvm::ArrayRef<llvm::Value*> indices);

// Whether no invocation can write the memory at `root` while the shader runs.
bool IsReadOnly(llvm::Value* root);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_ACCESS_PATH_H_
