// Whether memory can change between two points of a function, without a data-flow analysis.
//
// Instructions are numbered in reverse post-order. If A dominates B, whatever can run between them
// has a number between theirs, or lies in a loop that starts between them. So the question is which
// writes have a number in one interval, and the writes to each variable or buffer are listed in
// order. Different globals never alias, as SPIR-V has it, unless they are views of one binding.

#ifndef PASSES_REMOVE_REDUNDANCY_WRITES_H_
#define PASSES_REMOVE_REDUNDANCY_WRITES_H_

#include <cstdint>
#include <map>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft::remove_redundancy {

enum class Sharing : uint8_t {
  kReadOnly,
  kLocal,     // a variable whose every access is in sight
  kShared,    // a global or a buffer, which calls and other lanes may write
  kUnknown,   // may be any shared memory
  kCoherent,  // may change at any time
};

class Writes {
 public:
  // Numbers the instructions from 0.
  explicit Writes(const FlowGraph& graph);

  unsigned instruction_count() const { return count_; }

  Sharing SharingOf(llvm::Value* pointer) { return ObjectOf(pointer).sharing; }
  bool IsCoherent(const llvm::CallInst& call);

  // Whether what `reader`, a load or a call with number `to`, sees may have changed since number
  // `from`, which dominates it. Says yes when the search would be long.
  bool MayChange(llvm::Instruction& reader, unsigned from, unsigned to);

 private:
  struct Write {
    unsigned number;
    llvm::StoreInst* store;  // null for other kinds
  };
  struct Object {
    llvm::Value* identity = nullptr;
    Sharing sharing = Sharing::kUnknown;
  };
  struct Loop {
    unsigned first;
    unsigned last;
  };

  Object ObjectOf(llvm::Value* pointer);
  void Record(llvm::Instruction& instruction, unsigned number);
  void RecordWrite(llvm::Value* pointer, Write write);

  llvm::DenseMap<llvm::Value*, Object> objects_;          // by root
  std::map<int64_t, llvm::GlobalVariable*> first_views_;  // each stands for its group
  llvm::DenseMap<llvm::Value*, std::vector<Write>> by_object_;
  std::vector<Write> to_shared_;    // to any one shared object
  std::vector<Write> to_anything_;  // calls, atomics, and stores through unknown pointers
  std::vector<Write> lane_joins_;   // wave operations, after which a lane may expect to see stores
  std::vector<Loop> loops_;
  unsigned count_ = 0;
};

}  // namespace weft::remove_redundancy

#endif  // PASSES_REMOVE_REDUNDANCY_WRITES_H_
