// Keeps convergence tokens in step with the control flow. Each function returns whether it changed
// anything.

#ifndef PIPELINE_ANALYSIS_TOKENS_H_
#define PIPELINE_ANALYSIS_TOKENS_H_

#include <cstdint>

#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft {

// Whether this is a convergent call, other than one that makes a token.
bool NeedsToken(const llvm::Instruction& instruction);

// Replaces each loop token that heads no loop by its parent, as after `do { } while (false)`.
bool RetireLoopTokens(const FlowGraph& graph);
bool RetireLoopTokens(llvm::Function& function,
                      llvm::function_ref<bool(const llvm::BasicBlock&)> keeps_token);

// Splits each block that starts in a loop's region and goes on to use a token from outside it, so
// that a block is wholly in one region.
bool SplitAtRegionExits(llvm::Function& function);

enum class Anchors : uint8_t { kKeep, kReplace };

// Gives the function and each of its loops a token, and each convergent call that has none the
// token of its innermost region. Within an irreducible cycle that is an anchor. The function
// becomes `convergent`. One without convergent calls is left alone. A call whose token is `none`
// gets its token in place, while one without a bundle has to be made anew.
bool CompleteTokens(llvm::Function& function, Anchors anchors = Anchors::kKeep);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_TOKENS_H_
