// A kernel need not have merge blocks to say where its lanes meet again. They meet earliest if
// those run first whose block is first in an order where each block follows all that lead to it,
// and each loop is in one piece:
//
//   entry  header  then  else  latch  (header, the next time)  exit

#ifndef PIPELINE_EXECUTE_SIM_BLOCK_ORDER_H_
#define PIPELINE_EXECUTE_SIM_BLOCK_ORDER_H_

#include <cstdint>

#include "llvm/ADT/DenseMap.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/operands.h"

namespace weft::sim {

class BlockOrder {
 public:
  struct Block;

  BlockOrder(const spirv::Module& module, const spirv::Definitions& definitions);

  // The place in the order of lanes that take this branch. It is at least 1.
  uint32_t RankOf(spirv::Id from, spirv::Id to) const;

 private:
  void Rank(Block* entry);

  llvm::DenseMap<spirv::Id, uint32_t> ranks_;
  llvm::DenseMap<spirv::Id, uint32_t> loop_ends_;  // by header
  uint32_t count_ = 0;
};

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_BLOCK_ORDER_H_
