// Evaluates constant expressions, for checking and for generating alike. It walks the typed tree
// and gives each operator, conversion and intrinsic to the very code that would emit it, which
// folds when its operands are constants. So a constant has the value that the same code would
// compute. Values are LLVM's constants; no module or instruction is made.

#ifndef PASSES_PARSE_HLSL_CONSTANTS_EVALUATOR_H_
#define PASSES_PARSE_HLSL_CONSTANTS_EVALUATOR_H_

#include "llvm/IR/Constant.h"
#include "passes/parse_hlsl/syntax/program.h"
#include "passes/parse_hlsl/values/value_builder.h"

namespace weft::hlsl {

class Interpreter;

// Handles and the types of inline SPIR-V have values only in a module.
bool HasConstants(const Type* type);

class Evaluator {
 public:
  explicit Evaluator(Program& program) : program_(program), folder_(program) {}

  // These give null for what has no constant value.
  llvm::Constant* Evaluate(const Expr& expr);
  // The value of the variable's initializer, which the program keeps.
  llvm::Constant* InitialValue(const Variable& variable);

  // Whether a call of a `constexpr` function has a constant value, and does nothing else.
  bool CanRun(const Expr& call);

 private:
  friend class Interpreter;

  // Notes an operation that does not fold, where the generator would call it.
  class Folder final : public ValueBuilder {
   public:
    explicit Folder(Program& program)
        : ValueBuilder(program.context, program.types, program.options),
          reporter_(program.reporter) {}

    void Error(const llvm::Twine& message) override;
    llvm::Module& module() override;
    DeclaredType Declare(const Type* type) override;

    Position position = Position::kNone;
    bool has_failed = false;

   private:
    llvm::Value* CallUnfolded(IrOp operation, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> operands) override;

    Reporter& reporter_;
  };

  llvm::Value* Compute(const Expr& expr);
  llvm::Value* ComputeByKind(const Expr& expr);
  llvm::Value* ComputeChain(const Expr& expr);
  llvm::Value* ComputeChoice(const Expr& expr);
  llvm::Value* Apply(const Expr& expr, llvm::ArrayRef<Value> operands);
  llvm::Value* Element(Value whole, const llvm::Value* index, const Type* element);

  Program& program_;
  Folder folder_;
  Interpreter* interpreter_ = nullptr;  // while in a `constexpr` function
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_CONSTANTS_EVALUATOR_H_
