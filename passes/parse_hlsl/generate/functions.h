// The module's functions. Each is declared when it is first called.

#ifndef PASSES_PARSE_HLSL_GENERATE_FUNCTIONS_H_
#define PASSES_PARSE_HLSL_GENERATE_FUNCTIONS_H_

#include <deque>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "passes/parse_hlsl/generate/builder.h"

namespace weft::hlsl {

// Whether an argument for this parameter is a pointer.
bool IsPassedByAddress(const Variable& parameter);

class Functions {
 public:
  explicit Functions(Builder& builder) : b_(builder) {}

  llvm::Function* FunctionFor(const Function& function);
  // Makes a function visible outside the module.
  void Describe(const Function& function);
  // Calls one that is `[[vk::ext_instruction]]`.
  llvm::Value* CallInlineSpirv(const Function& function, llvm::ArrayRef<llvm::Value*> arguments);

  // Those in use whose bodies are still to be generated.
  std::deque<const Function*> pending;
  // Those that some call gives the address of something `precise`.
  std::vector<llvm::Argument*> precise_parameters;

 private:
  Builder& b_;
  llvm::DenseMap<const Function*, llvm::Function*> functions_;
  llvm::DenseMap<const Function*, std::pair<unsigned, llvm::GlobalVariable*>> inline_spirv_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_FUNCTIONS_H_
