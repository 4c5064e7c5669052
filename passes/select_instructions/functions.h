// What each function of the module is to a caller: an operation, or a SPIR-V function with its
// signature. A function gets its id, and so a place in the output, when it is first asked for.

#ifndef PASSES_SELECT_INSTRUCTIONS_FUNCTIONS_H_
#define PASSES_SELECT_INSTRUCTIONS_FUNCTIONS_H_

#include <cstdint>
#include <deque>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"
#include "passes/select_instructions/types.h"
#include "pipeline/spirv/grammar.h"

namespace weft::selection {

struct Callee {
  enum class Kind : uint8_t {
    kUnsupported,
    kIgnored,   // says nothing that SPIR-V can use
    kIdentity,  // gives its first operand
    kFunction,
    kInstruction,  // `grammar` describes it
    kExtended,     // `number` in `set`; `grammar` describes it unless all operands are ids
    kBuiltIn,      // `number`
    kInline,
    kHandle,
    kBuffer,
    kAddress,
  };

  Kind kind = Kind::kUnsupported;
  const spirv::Entry* grammar = nullptr;
  llvm::StringRef set = {};
  uint32_t number = 0;
  const spirv::Entry* rounding = nullptr;  // a conversion's FPRoundingMode

  Id id = 0;  // these describe a function
  const Type* result = nullptr;
  llvm::SmallVector<const Type*, 0> parameters = {};
};

// The type that a call's `byref` attribute says that a pointer operand points to, or null.
llvm::Type* StatedPointee(const llvm::Use& operand);

class Functions {
 public:
  Functions(ModuleBuilder& builder, Types& types) : builder_(builder), types_(types) {}

  const Callee& Get(llvm::Function& function);

  // The SPIR-V functions that were asked for, in that order. It grows as they are selected.
  const std::vector<llvm::Function*>& needed() const { return needed_; }

 private:
  Callee MakeFunction(llvm::Function& function);
  const Type* ParameterType(llvm::Argument& parameter);

  ModuleBuilder& builder_;
  Types& types_;
  std::deque<Callee> storage_;
  llvm::DenseMap<const llvm::Function*, const Callee*> callees_;
  std::vector<llvm::Function*> needed_;
  std::optional<llvm::DenseMap<const llvm::Argument*, llvm::Type*>> pointees_;
};

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_FUNCTIONS_H_
