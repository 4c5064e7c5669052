// Runs `constexpr` functions. It adds variables, assignments, statements and calls to the
// evaluator, which still computes every value. Whatever it cannot do, such as read a buffer, only
// means that the call is no constant.

#ifndef PASSES_PARSE_HLSL_CONSTANTS_INTERPRETER_H_
#define PASSES_PARSE_HLSL_CONSTANTS_INTERPRETER_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/constants/evaluator.h"

namespace weft::hlsl {

// While it lives, the evaluator hands it each expression.
class Interpreter {
 public:
  explicit Interpreter(Evaluator& evaluator)
      : evaluator_(evaluator),
        builder_(evaluator.folder_),
        current_(evaluator.interpreter_, this) {}

  // Null if it has no constant value. What is void gives some other.
  llvm::Value* Compute(const Expr& expr);

 private:
  struct Activation {
    llvm::DenseMap<const Variable*, llvm::Value*> variables;  // null stands for `this`
    llvm::Value* result = nullptr;
    const Stmt* label = nullptr;  // that a `switch` is on its way to
  };

  // A variable, or a part of one.
  struct Place {
    struct Step {
      const Expr* part;
      llvm::Value* index;  // of a subscript
    };
    const Variable* variable = nullptr;
    llvm::SmallVector<Step, 4> steps = {};
  };

  enum class Flow : uint8_t { kOn, kBreak, kContinue, kReturn, kFailed };

  bool Spend(uint64_t steps);
  llvm::Value* ComputeByKind(const Expr& expr);
  llvm::Value* Call(const Expr& call);
  llvm::Value* Update(const Expr& expr, std::optional<Place>& place);

  std::optional<Place> PlaceOf(const Expr& expr);
  llvm::Value* Part(llvm::Value* whole, Place::Step step);
  llvm::Value* WithPart(llvm::Value* whole, llvm::ArrayRef<Place::Step> steps, llvm::Value* value);
  llvm::Value* Load(const Place& place);
  bool Store(const Place& place, llvm::Value* value);

  std::optional<bool> Test(const Expr& condition);
  Flow Run(const Stmt& stmt);
  Flow RunByKind(const Stmt& stmt);
  Flow RunAll(llvm::ArrayRef<Stmt*> stmts);
  Flow RunIf(const Stmt& stmt);
  Flow RunLoop(const Stmt& loop);
  Flow RunSwitch(const Stmt& stmt);
  Flow Declare(const Variable& variable);

  Evaluator& evaluator_;
  ValueBuilder& builder_;
  llvm::SaveAndRestore<Interpreter*> current_;
  Activation* activation_ = nullptr;
  uint64_t steps_ = 0;
  unsigned calls_ = 0;    // that are under way
  unsigned nesting_ = 0;  // of statements and expressions, in all those calls
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_CONSTANTS_INTERPRETER_H_
