// Mesh shaders' outputs, and the end of an amplification shader.

#ifndef PASSES_LOWER_STAGE_IO_MESH_H_
#define PASSES_LOWER_STAGE_IO_MESH_H_

#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/declaration.h"

namespace weft::lower_stage_io {

// Sends each access to `array`, which has an element for each vertex or primitive, to `port`.
bool LowerMeshOutput(Unit& unit, llvm::GlobalVariable& array, Declaration port);

// Replaces a call to `hlsl.dispatch_mesh`.
bool LowerDispatchMesh(Unit& unit, llvm::CallInst& call);

}  // namespace weft::lower_stage_io

#endif  // PASSES_LOWER_STAGE_IO_MESH_H_
