// The globals behind those parameters of an entry point that are not copied from or to a port.

#ifndef PASSES_ENTRY_POINTS_PARAMETER_GLOBALS_H_
#define PASSES_ENTRY_POINTS_PARAMETER_GLOBALS_H_

#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/declaration.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::entry_points {

// The storage class of a ray tracing shader's parameter, if it may have that many.
std::optional<spv::StorageClass> RayDataStorage(spv::ExecutionModel model, size_t index);

// A ray payload, hit attributes, callable data or a mesh shader's payload.
llvm::GlobalVariable* AddPayload(llvm::Function& entry, Declaration parameter, size_t index);

// These stand for their port until lower-stage-io.
llvm::GlobalVariable* AddMeshOutput(llvm::Function& entry, Declaration parameter, Declaration port);
llvm::GlobalVariable* AddMeshIndices(llvm::Function& entry, Declaration parameter);
llvm::Value* StreamHandle(llvm::IRBuilderBase& builder, Declaration parameter, Declaration port);

// A function's `uniform` parameters. Resources are bound as globals are, and the rest make up the
// constant buffer `$Params`.
class UniformParameters {
 public:
  UniformParameters(llvm::Module& module, llvm::ArrayRef<Declaration> parameters);

  bool Holds(Declaration parameter) const { return llvm::is_contained(constants_, parameter); }
  llvm::Value* Load(llvm::IRBuilderBase& builder, Declaration parameter);

 private:
  llvm::Module& module_;
  llvm::SmallVector<Declaration, 4> constants_;
  llvm::GlobalVariable* buffer_ = nullptr;
};

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_PARAMETER_GLOBALS_H_
