// Aggregates are taken apart on demand. A struct in a variable becomes one SSA value, and only a
// member that something reads is traced to where it came from: through `insertvalue`, into a phi or
// select of its own, or into a narrower load. So a large struct costs what is used of it.

#ifndef PIPELINE_TRANSFORM_MEMBERS_H_
#define PIPELINE_TRANSFORM_MEMBERS_H_

#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Support/Allocator.h"

namespace weft {

// No instruction may be erased while one of these is in use.
class Members {
 public:
  using Path = llvm::ArrayRef<unsigned>;

  // Whether Get() can do better than an `extractvalue` from `aggregate`.
  static bool CanTrace(const llvm::Value* aggregate);

  // The member, available wherever `aggregate` is. New instructions are appended to `created`, each
  // before those that it uses.
  llvm::Value* Get(llvm::Value* aggregate, Path path,
                   llvm::SmallVectorImpl<llvm::Instruction*>& created);

  // The same if it is there without a new instruction, and otherwise null.
  llvm::Value* Find(llvm::Value* aggregate, Path path) const;

 private:
  // An operand of a new instruction that is still to be traced.
  struct Pending {
    llvm::Instruction* user;
    unsigned operand;
    llvm::Value* aggregate;
    Path path;
  };

  llvm::Value* Trace(llvm::Value* aggregate, Path path);
  llvm::Value* Known(llvm::Value* aggregate, Path path) const;
  llvm::Value* Split(llvm::Value* aggregate, Path path);
  llvm::Value* Narrow(llvm::LoadInst& load, Path path);

  llvm::BumpPtrAllocator paths_;
  llvm::DenseMap<std::pair<llvm::Value*, Path>, llvm::WeakTrackingVH> known_;
  llvm::SmallVector<Pending> pending_;
  llvm::SmallVectorImpl<llvm::Instruction*>* created_ = nullptr;
};

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_MEMBERS_H_
