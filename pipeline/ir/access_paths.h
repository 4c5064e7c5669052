// Pointers as SPIR-V sees them: a root and a typed path into it, never a byte offset. A path can be
// read from an access up to its root, or from a root down to all its accesses. Either way, zeros
// that were folded away are put back.

#ifndef PIPELINE_IR_ACCESS_PATHS_H_
#define PIPELINE_IR_ACCESS_PATHS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Operator.h"

namespace weft {

struct ObjectKind;

// The members of a struct, the elements of an array and the components of a vector are its parts.
uint64_t PartCount(const llvm::Type* type);
llvm::Type* PartType(llvm::Type* type, uint64_t index);
// Whether `whole`, or a part of it at any depth, is such a type.
bool HoldsType(const llvm::Type* whole, llvm::function_ref<bool(const llvm::Type*)> is_wanted);
// The index, if it is a constant that names a part of `whole`.
std::optional<unsigned> ConstantIndex(const llvm::Value* index, const llvm::Type* whole);
llvm::Value* ExtractPart(llvm::IRBuilderBase& builder, llvm::Value* whole, unsigned index);
llvm::Value* InsertPart(llvm::IRBuilderBase& builder, llvm::Value* whole, llvm::Value* part,
                        unsigned index);

// Two to four float vectors, which SPIR-V loads and multiplies as one value.
bool IsMatrixType(const llvm::Type* type);
bool ContainsHandle(llvm::Type* type);
// The kind of object that a handle's type stands for, or null for any other type.
const ObjectKind* ObjectOfHandle(const llvm::Type* type);

// The indices of a `getelementptr`, without the leading zero.
using AccessPath = llvm::SmallVector<llvm::Value*, 4>;

// What `pointer` is derived from by `getelementptr` and `addrspacecast`.
const llvm::Value* RootOf(const llvm::Value* pointer);
llvm::Value* RootOf(llvm::Value* pointer);
// The type at `pointer`, as far as the pointer itself says; or null.
llvm::Type* PointeeOf(const llvm::Value* pointer);

// Whether `step` only descends into its source type, without pointer arithmetic.
bool IsTypedStep(const llvm::GEPOperator& step);
// Extends the path to an `outer` to its first part of type `inner`, at any depth, if it has one.
bool AppendFoldedZeros(llvm::Type* outer, llvm::Type* inner, AccessPath& path);
// Extends the path to an `outer` by a step from there. False if the step does not keep the types.
bool AppendStep(llvm::Type* outer, llvm::GEPOperator& step, AccessPath& path);

// The address of a part of the `type` at `pointer`, in one step from the root where possible.
llvm::Value* PartAddress(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* pointer,
                         llvm::ArrayRef<llvm::Value*> path);

// What a load, a store or an atomic instruction reaches.
struct MemoryOperand {
  llvm::Use* pointer;
  llvm::Type* type;
};
std::optional<MemoryOperand> MemoryOperandOf(llvm::Instruction& instruction);

struct TypedPath {
  llvm::Value* root = nullptr;
  // The type that the indices start in: that of a variable, and otherwise the outermost one that
  // the path names. Null if the path is not typed.
  llvm::Type* type = nullptr;
  AccessPath indices;
};

// The path of an access of type `accessed`.
TypedPath PathOf(llvm::Value* pointer, llvm::Type* accessed);

// A use of a part of the root by anything but a `getelementptr`.
struct PathAccess {
  llvm::Instruction* user;
  unsigned operand;
  AccessPath path;
  llvm::Type* type;  // of the part; null if the access does not keep the memory's types
};

// The accesses through `root`, which points to a `type`. Their order is that of the use lists, so
// rewrite each by itself.
std::vector<PathAccess> FindAccesses(llvm::Value& root, llvm::Type* type);

// Erases the `getelementptr`s under `root` that nothing uses any more.
void EraseUnusedAddresses(llvm::Value& root);

}  // namespace weft

#endif  // PIPELINE_IR_ACCESS_PATHS_H_
