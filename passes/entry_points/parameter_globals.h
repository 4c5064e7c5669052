// The globals behind those parameters of an entry point that are not copied from or to a port.

#ifndef PASSES_ENTRY_POINTS_PARAMETER_GLOBALS_H_
#define PASSES_ENTRY_POINTS_PARAMETER_GLOBALS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/declaration.h"

namespace weft::entry_points {

// These stand for their port until lower-stage-io.
llvm::GlobalVariable* AddPortGlobal(llvm::Module& module, Declaration parameter, Declaration port);
llvm::Value* PortHandle(llvm::IRBuilderBase& builder, Declaration parameter, Declaration port);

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
