// The operations on a node's input and outputs, as those of SPV_AMDX_shader_enqueue.

#ifndef PASSES_LOWER_STAGE_IO_NODES_H_
#define PASSES_LOWER_STAGE_IO_NODES_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"

namespace weft::lower_stage_io {

bool IsNodeOperation(IrOp operation);

// `calls` are all those of such operations. Fails after reporting an error.
bool LowerNodeCalls(Unit& unit, llvm::ArrayRef<llvm::CallInst*> calls);

}  // namespace weft::lower_stage_io

#endif  // PASSES_LOWER_STAGE_IO_NODES_H_
