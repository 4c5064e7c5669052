// The flags of this pass's warnings. Each is for a mistake that still has a sensible module.

#ifndef PASSES_ENTRY_POINTS_WARNINGS_H_
#define PASSES_ENTRY_POINTS_WARNINGS_H_

#include "llvm/ADT/StringRef.h"

namespace weft::entry_points {

// DXC refuses it for every target.
inline constexpr llvm::StringLiteral kStageRules = "stage-rules";
// DXC refuses these only for DXIL, so they are outside -WX.
inline constexpr llvm::StringLiteral kDirect3dLimits = "direct3d-limits";
inline constexpr llvm::StringLiteral kSemanticOverlap = "semantic-overlap";
// DXC does the same without a word, so these are outside -WX too.
inline constexpr llvm::StringLiteral kMixedInterpolation = "mixed-interpolation";
inline constexpr llvm::StringLiteral kMergedStreams = "merged-streams";

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_WARNINGS_H_
