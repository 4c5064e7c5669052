// The calls that stand for OpSelectionMerge and OpLoopMerge, just before a header's terminator:
//
//   call void @llvm.spv.selection.merge.p0(ptr blockaddress(@f, %merge), i32 control)
//   call void (...) @llvm.spv.loop.merge(ptr blockaddress(@f, %merge),
//                                        ptr blockaddress(@f, %continue), i32 control)

#ifndef PIPELINE_ANALYSIS_MERGE_MARKERS_H_
#define PIPELINE_ANALYSIS_MERGE_MARKERS_H_

#include <cstdint>
#include <optional>

#include "llvm/IR/BasicBlock.h"
#include "llvm/IR/Function.h"

namespace weft {

// SPIR-V's limit on constructs inside one another.
inline constexpr unsigned kMaxConstructDepth = 1023;
// And on the cases of one switch.
inline constexpr unsigned kMaxSwitchCases = 16383;

struct MergeMarker {
  llvm::BasicBlock* merge = nullptr;
  llvm::BasicBlock* continue_target = nullptr;  // null for a selection
  uint32_t control = 0;                         // a Selection Control or Loop Control mask
};

bool IsMergeMarker(const llvm::Instruction& instruction);

// What a header declares; nothing for another block, or for a marker with unusable operands.
std::optional<MergeMarker> MergeMarkerOf(const llvm::BasicBlock& block);

// `header` must have its terminator.
void AddMergeMarker(llvm::BasicBlock& header, const MergeMarker& marker);

// Returns whether there were any.
bool RemoveMergeMarkers(llvm::Function& function);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_MERGE_MARKERS_H_
