// No path leads from the block before a `break` back to its loop's header, yet the source puts that
// block in an iteration. The front end says so with a *leave*, a call that uses the loop's token:
//
//   if (first == mine) {                       A: %r = sample(@textures, %first)
//     r = Textures[first].Sample(...);    =>      hlsl.leave_loop(1) [ %loop ]
//     break;                                      br done
//   }
//
// To passes it is a convergent call like any other, so they keep the block in the loop's region
// without knowing why.

#ifndef PIPELINE_ANALYSIS_LEAVES_H_
#define PIPELINE_ANALYSIS_LEAVES_H_

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instruction.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft {

bool IsLeave(const llvm::Value* value);

// Whether the front end has said where the function's loops end. Otherwise that is a guess.
bool HasLeaves(llvm::Function& function);

void AddLeave(llvm::IRBuilderBase& builder, llvm::Value& token, unsigned loops = 1);

// The loop of `token` is going. Each of its leaves has one less to leave, or goes with it.
void DiscountLeaves(llvm::Instruction& token);

// Keeps each of these instructions, all of one function, in its iteration, though its block is
// about to lose its way on.
void HoldInIteration(llvm::ArrayRef<llvm::CallInst*> last);

// Moves each leave back over the blocks whose place does not matter, so that they are free to be
// bypassed or to follow the loop.
bool HoistLeaves(const FlowGraph& graph);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_LEAVES_H_
