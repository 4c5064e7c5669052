// What a debugger shows besides lines: variables, their types, and functions' signatures. These
// are LLVM's debug records and metadata, which no pass counts as a use, so the code is the same
// with them and without.

#ifndef PASSES_PARSE_HLSL_GENERATE_DEBUG_VARIABLES_H_
#define PASSES_PARSE_HLSL_GENERATE_DEBUG_VARIABLES_H_

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/layout/long_vectors.h"

namespace weft::hlsl {

class DebugVariables {
 public:
  DebugVariables(llvm::Module& module, const Options& options)
      : builder_(module, /*AllowUnresolved=*/false), module_(module), options_(options) {}

  void DescribeSignature(llvm::Function& function, Declaration declaration);

  // A variable of the builder's current scope, from its insertion point on. `value` is the
  // variable's value, or the pointer to it. Parameters count from 1, and other variables are 0.
  void DescribeLocal(llvm::IRBuilderBase& at, Declaration variable, llvm::Value* value,
                     unsigned parameter);

  void DescribeGlobal(llvm::GlobalVariable& global, Declaration variable);

 private:
  llvm::DIFile* File(const Location& location);
  llvm::Type* Stored(DeclaredType type);
  uint64_t Bits(llvm::Type* type) const;
  llvm::DIType* TypeOf(DeclaredType type);
  llvm::DIType* MakeType(DeclaredType type);
  llvm::DIType* Sequence(llvm::DIType* element, unsigned count, llvm::Type* whole,
                         llvm::StringRef name = "");
  llvm::DIType* Record(DeclaredType type);

  llvm::DIBuilder builder_;
  llvm::Module& module_;
  const Options& options_;
  layout::SplitTypes split_types_;
  llvm::DenseMap<const llvm::MDNode*, llvm::DIType*> types_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_DEBUG_VARIABLES_H_
