// Follows a pointer down its `getelementptr`s, for passes that change the shape of what it points
// to. Zeros that were folded away are put back.

#ifndef PIPELINE_IR_ACCESS_PATHS_H_
#define PIPELINE_IR_ACCESS_PATHS_H_

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instruction.h"

namespace weft {

using AccessPath = llvm::SmallVector<llvm::Value*, 6>;

// A use of a part of the root by anything but a `getelementptr`.
struct PathAccess {
  llvm::Instruction* user;
  unsigned operand;
  AccessPath path;   // without the leading zero
  llvm::Type* type;  // of the part; null if the access does not keep the memory's types
};

// The accesses through `root`, which points to a `type`. Their order is that of the use lists, so
// rewrite each by itself.
std::vector<PathAccess> FindAccesses(llvm::Value& root, llvm::Type* type);

// Erases the `getelementptr`s under `root` that nothing uses any more.
void EraseUnusedAddresses(llvm::Value& root);

// The members of a struct, the elements of an array and the components of a vector are its parts.
unsigned PartCount(const llvm::Type* type);
llvm::Type* PartType(llvm::Type* type, unsigned index);
llvm::Value* ExtractPart(llvm::IRBuilderBase& builder, llvm::Value* whole, unsigned index);
llvm::Value* InsertPart(llvm::IRBuilderBase& builder, llvm::Value* whole, llvm::Value* part,
                        unsigned index);

// The address of the part at `path` in the `type` that `root` points to.
llvm::Value* PartAddress(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* root,
                         llvm::ArrayRef<llvm::Value*> path);

}  // namespace weft

#endif  // PIPELINE_IR_ACCESS_PATHS_H_
