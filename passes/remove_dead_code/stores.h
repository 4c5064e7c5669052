// A store to memory that only this function reads is an effect only once a needed load reads that
// memory. So what feeds an array or a `groupshared` variable that nothing reads goes, and with it
// a descriptor that the application may never bind.

#ifndef PASSES_REMOVE_DEAD_CODE_STORES_H_
#define PASSES_REMOVE_DEAD_CODE_STORES_H_

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace weft::remove_dead_code {

class UnreadStores {
 public:
  // Holds the store back, unless its memory has been read or others can read it.
  bool Hold(llvm::StoreInst& store);
  // Gives the stores that were held back for this needed load.
  std::vector<llvm::StoreInst*> Release(llvm::LoadInst& load);

 private:
  struct Memory {
    bool is_read = false;
    std::vector<llvm::StoreInst*> held;
  };

  Memory* MemoryOf(llvm::Instruction& access);

  llvm::SmallDenseMap<const llvm::Value*, Memory, 8> memories_;  // by root
};

}  // namespace weft::remove_dead_code

#endif  // PASSES_REMOVE_DEAD_CODE_STORES_H_
