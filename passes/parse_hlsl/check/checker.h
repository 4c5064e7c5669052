// Builds typed expressions: the parser hands over the operands, and gets back a node with every
// implicit conversion spelled out, or an error node once the fault is reported. An operand that is
// an error gives an error without another message.

#ifndef PASSES_PARSE_HLSL_CHECK_CHECKER_H_
#define PASSES_PARSE_HLSL_CHECK_CHECKER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/check/symbol_table.h"
#include "passes/parse_hlsl/syntax/program.h"

namespace weft::hlsl {

class Generator;

// What overload resolution needs of the parser, which holds the templates' tokens.
class Instantiator {
 public:
  virtual ~Instantiator() = default;

  // The instance of a function template that the arguments call, or null and the reason. The type
  // of the result is known only in an explicit specialization.
  virtual Function* Deduce(Template& generic, llvm::ArrayRef<TemplateArgument> given,
                           llvm::ArrayRef<const Type*> arguments, Position at, std::string& why_not,
                           const Type* result) = 0;
  // The function is called, so its body is needed.
  virtual void Use(Function& function, Position at) = 0;
  // Null if the parameter has none.
  virtual Expr* DefaultOf(Variable& parameter, Position at) = 0;
};

// Orders templates that match alike: the greater is the more specialized.
int Specificity(const Template& generic);

// What stands before the parentheses of a call.
struct Callee {
  llvm::StringRef name;
  Position position = Position::kNone;
  llvm::SmallVector<Symbol*, 4> overloads = {};
  llvm::StringRef builtin = {};         // the built-in function or method of this name, if any
  const Type* builtin_owner = nullptr;  // of a built-in method
  bool is_qualified = false;            // or a member, so that the arguments add no overloads
  Expr* object = nullptr;
  std::optional<TemplateArguments> template_arguments = {};
};

class Checker {
 public:
  Checker(Program& program, SymbolTable& symbols, Generator& generator, Instantiator& instantiator)
      : program_(program),
        types_(program.types),
        reporter_(program.reporter),
        symbols_(symbols),
        generator_(generator),
        instantiator_(instantiator) {}

  // The function whose body is being checked, or null.
  Function* function = nullptr;
  // The variable whose initializer is being checked, or null.
  Variable* initializing = nullptr;

  // checker.cc
  Expr* Error(Position at, const llvm::Twine& message);
  Expr* Error();
  Expr* Integer(int64_t value, const Type* type, Position at);
  Expr* Real(double value, Scalar scalar, Position at);
  Expr* String(const Name* text, Position at);
  // Report an error if the expression is no constant integer.
  std::optional<int64_t> ConstantInteger(Expr* expr, llvm::StringRef what);
  // A constant scalar as a literal; any other expression as it is.
  Expr* Fold(Expr* expr);
  bool IsConstant(Expr* expr);

  // coercions.cc
  Expr* Convert(Expr* expr, const Type* to);
  Expr* Cast(Expr* expr, const Type* to, Position at);
  Expr* Condition(Expr* expr);
  // `T(operands)`, or with `is_list`, `{operands}`, which may give an array its length.
  Expr* Construct(const Type* type, llvm::ArrayRef<Expr*> operands, Position at, bool is_list);
  // Gives an expression of a literal type the type that it has when it meets no other.
  Expr* Settle(Expr* expr);

  // access.cc
  Expr* Reference(Variable& variable, Position at);
  Expr* This(Position at);
  Expr* Member(Expr* object, const Name* name, Position at);
  Expr* Subscript(Expr* container, Expr* index, Position at);
  Expr* HeapElement(const Heap& heap, Expr* index, Position at);
  // The methods that `object.name` may be.
  Callee Method(Expr* object, llvm::StringRef name, Position at);

  // operators.cc
  Expr* Unary(Tok op, Expr* operand, Position at);
  Expr* Increment(Tok op, Expr* operand, bool is_postfix, Position at);
  Expr* Binary(Tok op, Expr* left, Expr* right, Position at);
  // `op` is `=`, or the operator before it.
  Expr* Assign(Tok op, Expr* target, Expr* value, Position at);
  Expr* Conditional(Expr* condition, Expr* yes, Expr* no, Position at);
  Expr* Comma(llvm::ArrayRef<Expr*> operands, Position at);

  // calls.cc
  Expr* Call(const Callee& callee, llvm::ArrayRef<Expr*> arguments);

 private:
  struct Candidate;

  Expr* Node(Expr::Kind kind, const Type* type, Position at, llvm::ArrayRef<Expr*> operands = {});
  static std::string Quoted(const Type* type) { return "'" + type->ToString() + "'"; }

  Expr* Coerce(Expr* expr, const Type* to);
  void Retype(Expr* expr, Scalar target);
  void WarnOfLoss(const Expr* expr, const Type* to);
  bool MatchObjects(const Type* type, llvm::MutableArrayRef<Expr*> operands);

  Expr* Contents(Expr* expr);
  Expr* ToBase(Expr* object, const Type* base);
  Expr* FieldOf(Expr* object, const Field& field, Position at);
  Expr* Swizzle(Expr* operand, llvm::StringRef letters, Position at);
  bool MarkWritten(Expr* target, llvm::StringRef action);
  void MarkAddressed(Expr* target);

  Expr* Overloaded(const llvm::Twine& name, llvm::ArrayRef<Expr*> operands, Position at);
  const Type* OperandType(Tok op, const Expr* left, const Expr* right, Position at);
  Expr* Operand(Expr* expr, const Type* type);
  Expr* Logical(Tok op, Expr* left, Expr* right, Position at);

  void AddCandidates(const Callee& callee, llvm::ArrayRef<Expr*> arguments,
                     llvm::SmallVectorImpl<Candidate>& candidates);
  void Rank(Candidate& candidate, const Callee& callee, llvm::ArrayRef<Expr*> arguments);
  Expr* ReportFailedCall(const Callee& callee, llvm::ArrayRef<Expr*> arguments,
                         llvm::ArrayRef<Candidate> candidates, const Candidate* tied);
  Expr* Pass(Expr* argument, const BuiltinParameter& parameter, bool is_builtin);
  Expr* CallFunction(Function& target, const Callee& callee, llvm::ArrayRef<Expr*> arguments);
  Expr* CallBuiltin(const BuiltinSignature& signature, const Callee& callee,
                    llvm::ArrayRef<Expr*> arguments);

  Program& program_;
  TypeTable& types_;
  Reporter& reporter_;
  SymbolTable& symbols_;
  Generator& generator_;
  Instantiator& instantiator_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_CHECK_CHECKER_H_
