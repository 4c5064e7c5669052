// The shader stages, and the execution modes that their attributes ask for.

#ifndef PASSES_ENTRY_POINTS_STAGES_H_
#define PASSES_ENTRY_POINTS_STAGES_H_

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Function.h"
#include "passes/entry_points/semantics.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"

namespace weft::entry_points {

struct Stage {
  bool IsRayTracing() const { return input == kNowhere; }

  llvm::StringLiteral name;  // as in [shader("...")]
  spv::ExecutionModel model;
  Point input = kNowhere;
  Point output = kNowhere;
  Point vertex_input = kNowhere;  // of a patch or a primitive
};

// Null for an unknown name.
const Stage* FindStage(llvm::StringRef name);

// Mesh shading is NVIDIA's where SPV_EXT_mesh_shader is not available.
spv::ExecutionModel ModelOf(const Unit& unit, const Stage& stage);

// The number of vertices in a geometry shader's `triangle T v[3]` and its kin, or 0.
unsigned PrimitiveVertexCount(Declaration parameter);
bool IsStream(DeclaredType type);

// Gives `entry` the modes that the options, and `source`'s attributes and parameters, ask for.
// Fails after reporting an error.
bool AddExecutionModes(Unit& unit, const Stage& stage, Declaration source, llvm::Function& entry);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_STAGES_H_
