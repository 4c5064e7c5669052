// Gives instructions their `!dbg` locations, which errors and reports need at every level.

#ifndef PASSES_PARSE_HLSL_GENERATE_DEBUG_LOCATIONS_H_
#define PASSES_PARSE_HLSL_GENERATE_DEBUG_LOCATIONS_H_

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/Module.h"
#include "passes/parse_hlsl/lex/sources.h"

namespace weft::hlsl {

class DebugLocations {
 public:
  DebugLocations(const Sources& sources, llvm::Module& module);

  // Later locations are in this function.
  void Enter(llvm::Function& function, llvm::StringRef name, Position position);
  // Later locations are in a block inside the current scope, until the same number of leavings.
  void EnterBlock(Position position);
  void LeaveBlock();
  llvm::DebugLoc At(Position position);

 private:
  llvm::DIFile* File(llvm::StringRef path);

  const Sources& sources_;
  llvm::LLVMContext& context_;
  llvm::DenseMap<const char*, llvm::DIFile*> files_;  // by the address of the name, for speed
  llvm::DICompileUnit* unit_;
  llvm::DILocalScope* scope_ = nullptr;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_DEBUG_LOCATIONS_H_
