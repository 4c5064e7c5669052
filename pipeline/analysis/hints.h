// What the source asked for with [branch], [flatten], [unroll] and [loop].

#ifndef PIPELINE_ANALYSIS_HINTS_H_
#define PIPELINE_ANALYSIS_HINTS_H_

#include <cstdint>

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Instruction.h"
#include "pipeline/analysis/flow_graph.h"

namespace weft {

inline constexpr llvm::StringLiteral kBranchHintMetadata = "hlsl.controlflow.hint";

enum class BranchHint : uint8_t { kNone, kBranch, kFlatten };

BranchHint BranchHintOf(const llvm::Instruction& terminator);

struct LoopHint {
  bool unroll = false;
  bool keep = false;
  unsigned count = 0;  // of [unroll(count)]
};

LoopHint LoopHintOf(const FlowGraph& graph, Node header);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_HINTS_H_
