// Variables, `out` parameters and results that lack a value.
//
// One walk over a body keeps the variables that some path to here has set. Writing any part of a
// variable sets it. A read in a loop waits for the loop's end, since an earlier iteration may have
// set the variable further down.
//
// Where only some paths set a variable, the conditions may well rule the others out. As in Clang,
// that draws a warning only if one side of a branch leaves it unset, and no test comes between that
// and the read.

#include <algorithm>
#include <bitset>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

// Variables beyond these go unchecked, so that a state is cheap to copy.
constexpr size_t kMaxTracked = 128;
using Set = std::bitset<kMaxTracked>;

struct State {
  static State Unreached() { return {.is_reached = false}; }

  void Join(const State& other) {
    if (!other.is_reached) return;
    if (!is_reached) {
      *this = other;
      return;
    }
    missed = (missed & other.missed) | (set ^ other.set);
    set |= other.set;
  }

  Set set = {};
  Set missed = {};  // of those, the ones that a path since the last test has not set
  bool is_reached = true;
};

bool IsScalar(const Variable& variable) {
  return variable.type->Is(Type::Kind::kScalar) || variable.type->Is(Type::Kind::kEnum);
}

// DXC follows only scalars, and misses some in templates.
bool EscapesDxc(const Variable& variable) {
  return !IsScalar(variable) || (variable.function != nullptr && variable.function->is_instance);
}

// A mesh may be empty, so its arrays need no value.
bool IsOut(const Variable& variable) {
  return variable.passing == Passing::kOut && variable.name != nullptr &&
         LeafCount(variable.type) != 0 && !HasMeshRole(variable) &&
         Find(variable.annotations, Attr::kMaybeUnused) == nullptr;
}

bool IsOnlyRead(const Expr& call, size_t operand) {
  if (call.has_object && operand-- == 0) return false;
  if (call.Is(Kind::kBuiltin)) return call.builtin->parameters[operand].passing == Passing::kIn;
  const Variable& parameter = *call.function->parameters[operand];
  return parameter.passing == Passing::kIn &&
         Find(parameter.annotations, Attr::kVkExtReference) == nullptr;
}

class Flow {
 public:
  struct Finding {
    const Variable* variable;
    size_t index;
    Position at;
    bool is_return;
    bool is_certain;
  };

  Flow(Diagnoser& d, bool tracks_locals) : d_(d), tracks_locals_(tracks_locals) {}

  void Track(const Variable& variable) {
    if (indices_.size() == kMaxTracked) return;
    indices_.try_emplace(&variable, indices_.size());
    if (variable.storage == Variable::Storage::kParameter) results_.push_back(&variable);
  }

  void Return(Position at) {
    for (const Variable* result : results_) Read(*result, at, /*is_return=*/true);
    state_ = State::Unreached();
  }

  void Visit(const Stmt& statement) {
    switch (statement.kind) {
      case Stmt::Kind::kBlock:
        for (const Stmt* child : statement.children) Visit(*child);
        return;
      case Stmt::Kind::kExpression:
        return Visit(statement.value);
      case Stmt::Kind::kDeclaration:
        return Declare(*statement.variable);
      case Stmt::Kind::kIf:
        return If(statement);
      case Stmt::Kind::kLoop:
        return Loop(statement);
      case Stmt::Kind::kSwitch:
        return Switch(statement);
      case Stmt::Kind::kLabel:
        has_default_ |= statement.value == nullptr;
        return state_.Join(at_switch_);
      case Stmt::Kind::kBreak:
        return at_break_.Join(std::exchange(state_, State::Unreached()));
      case Stmt::Kind::kContinue:
        return at_continue_.Join(std::exchange(state_, State::Unreached()));
      case Stmt::Kind::kReturn:
        Visit(statement.value);
        return Return(statement.position);
      case Stmt::Kind::kDiscard:
        return;
    }
  }

  void Visit(const Expr* expr) {
    // Down the left in a loop, since a chain of operators may be of any length.
    for (; expr != nullptr; expr = expr->operands.empty() ? nullptr : expr->operands[0]) {
      const llvm::ArrayRef<Expr*> operands = expr->operands;
      switch (expr->kind) {
        case Kind::kVariable:
          return Read(*expr->variable, expr->position, /*is_return=*/false);
        case Kind::kAssign:
          Visit(operands[1]);
          if (expr->op != Tok::kEqual) Visit(operands[0]);
          return Write(operands[0]);
        case Kind::kIncrement:
          Visit(operands[0]);
          return Write(operands[0]);
        case Kind::kLogical:
        case Kind::kConditional:
        case Kind::kSelect:
        case Kind::kComma:
          // As if all were evaluated: what a condition sets is used where it has held.
          for (const Expr* operand : operands) Visit(operand);
          return;
        case Kind::kCall:
        case Kind::kBuiltin:
          return Call(*expr);
        default:
          // `(void)x` reads nothing.
          if (expr->type->Is(Type::Kind::kVoid) && operands[0]->Is(Kind::kVariable)) return;
          for (const Expr* operand : llvm::drop_begin(operands, !operands.empty())) Visit(operand);
      }
    }
  }

  bool is_reached() const { return state_.is_reached; }
  llvm::ArrayRef<Finding> findings() const { return findings_; }

 private:
  void Declare(const Variable& variable) {
    if (variable.storage != Variable::Storage::kLocal) return;
    Visit(variable.initializer);
    if (tracks_locals_ && variable.initializer == nullptr && !variable.is_const &&
        variable.type->Innermost()->IsNumeric()) {
      Track(variable);
    }
  }

  void Read(const Variable& variable, Position at, bool is_return) {
    const auto found = indices_.find(&variable);
    if (found == indices_.end()) return;
    const size_t index = found->second;
    if (!state_.is_reached || reported_[index]) return;
    if (state_.set[index] && !state_.missed[index]) return;
    reported_.set(index);
    findings_.push_back({&variable, index, at, is_return, !state_.set[index]});
  }

  void Write(const Expr* place) {
    for (; !place->Is(Kind::kVariable); place = place->operands[0]) {
      const bool is_part = place->kind >= Kind::kField && place->kind <= Kind::kConvert;
      if (!is_part) return Visit(place);
      if (place->Is(Kind::kIndex)) Visit(place->operands[1]);
    }
    const auto found = indices_.find(place->variable);
    if (found == indices_.end() || !state_.is_reached) return;
    state_.set.set(found->second);
    state_.missed.reset(found->second);
  }

  void Call(const Expr& call) {
    llvm::SmallVector<const Expr*, 4> written;
    for (const auto [index, operand] : llvm::enumerate(call.operands)) {
      const bool is_read = IsOnlyRead(call, index);
      if (is_read) Visit(operand);
      if (!is_read) written.push_back(operand);
    }
    for (const Expr* place : written) Write(place);
  }

  // Evaluates a condition, goes on where it holds, and gives the state where it fails.
  State Test(const Expr* condition) {
    Visit(condition);
    state_.missed.reset();
    const std::optional<int64_t> known = condition != nullptr ? IntegerOf(d_, *condition) : 1;
    if (!known) return state_;
    return *known != 0 ? State::Unreached() : std::exchange(state_, State::Unreached());
  }

  void If(const Stmt& statement) {
    State after = State::Unreached();
    const auto arm = [&](const Stmt& it) {
      const State failed = Test(it.value);
      Visit(*it.body);
      after.Join(std::exchange(state_, failed));
    };
    arm(statement);
    for (const Stmt* other : statement.children) arm(*other);
    if (statement.otherwise != nullptr) Visit(*statement.otherwise);
    state_.Join(after);
  }

  void Loop(const Stmt& loop) {
    const llvm::SaveAndRestore breaks(at_break_, State::Unreached());
    const llvm::SaveAndRestore continues(at_continue_, State::Unreached());
    const size_t earlier = findings_.size();
    const size_t outer_variables = indices_.size();
    if (!loop.tests_last) at_break_.Join(Test(loop.value));
    Visit(*loop.body);
    state_.Join(at_continue_);
    Visit(loop.step);
    if (loop.tests_last) at_break_.Join(Test(loop.value));
    const Set carried = state_.set;
    const auto is_carried = [&](const Finding& finding) {
      return finding.index < outer_variables && carried[finding.index];
    };
    findings_.erase(std::remove_if(findings_.begin() + earlier, findings_.end(), is_carried),
                    findings_.end());
    state_ = at_break_;
    state_.set |= carried;
    state_.missed.reset();
  }

  void Switch(const Stmt& statement) {
    Visit(statement.value);
    state_.missed.reset();
    const llvm::SaveAndRestore start(at_switch_, std::exchange(state_, State::Unreached()));
    const llvm::SaveAndRestore breaks(at_break_, State::Unreached());
    const llvm::SaveAndRestore has_default(has_default_, false);
    for (const Stmt* child : statement.children) Visit(*child);
    state_.Join(at_break_);
    if (has_default_ || !statement.falls_through) return;
    // The cases may be all that the selector can be.
    state_.Join(at_switch_);
    state_.missed.reset();
  }

  Diagnoser& d_;
  bool tracks_locals_;
  llvm::SmallDenseMap<const Variable*, size_t, 8> indices_;
  llvm::SmallVector<const Variable*, 4> results_;
  llvm::SmallVector<Finding, 2> findings_;
  Set reported_;
  State state_;
  State at_break_;
  State at_continue_;
  State at_switch_;
  bool has_default_ = false;
};

void Report(Diagnoser& d, const Flow::Finding& finding) {
  const Variable& variable = *finding.variable;
  const bool is_parameter = variable.storage == Variable::Storage::kParameter;
  const bool at_end = finding.at == Position::kNone;
  const char* when = at_end              ? "at the function's end"
                     : finding.is_return ? "at this 'return'"
                                         : "here";
  const char* own_flag = finding.is_certain ? "uninitialized" : "sometimes-uninitialized";
  d.reporter.Warning(at_end ? variable.position : finding.at,
                     is_parameter ? "parameter-usage" : own_flag,
                     (is_parameter ? "the 'out' parameter " : "") + Quote(variable.name->text) +
                         (finding.is_certain ? " has no value " : " may have no value ") + when,
                     {.is_advice = EscapesDxc(variable), .is_optional = !is_parameter});
}

void ReportMissingResult(Diagnoser& d, const Function& function, bool has_return) {
  const std::string name = Quote(function.name->text);
  if (has_return || llvm::is_contained(d.program.options.warnings, "no-return-type")) {
    d.reporter.Warning(function.position, "return-type",
                       name + " may end without returning a value");
  } else {
    d.reporter.Error(function.position, name + " never returns a value");
  }
}

}  // namespace

void DiagnoseBody(Diagnoser& d, const Function& function, bool has_return) {
  const bool may_lack_result = function.body->falls_through &&
                               !function.result->Is(Type::Kind::kVoid) &&
                               !function.result->Is(Type::Kind::kError);
  const bool tracks_locals =
      !d.reporter.IsSilenced("sometimes-uninitialized", {.is_optional = true}) ||
      !d.reporter.IsSilenced("uninitialized", {.is_optional = true});
  llvm::SmallVector<const Variable*, 4> results;
  for (const Variable* parameter : function.parameters) {
    if (!IsOut(*parameter)) continue;
    if (!parameter->is_written) {
      d.reporter.Warning(
          parameter->position, "parameter-usage",
          "the 'out' parameter " + Quote(parameter->name->text) + " is never written",
          {.is_advice = EscapesDxc(*parameter)});
    } else if (IsScalar(*parameter)) {
      results.push_back(parameter);
    }
  }
  if (!may_lack_result && !tracks_locals && results.empty()) return;

  Flow flow(d, tracks_locals);
  for (const Variable* result : results) flow.Track(*result);
  flow.Visit(*function.body);
  if (may_lack_result && flow.is_reached()) ReportMissingResult(d, function, has_return);
  flow.Return(Position::kNone);
  for (const Flow::Finding& finding : flow.findings()) Report(d, finding);
}

void DiagnoseInitialValue(Diagnoser& d, const Variable& variable) {
  const Expr* value = variable.initializer;
  if (variable.storage != Variable::Storage::kLocal) return;
  if (value == nullptr) {
    if (!variable.is_const || !variable.type->Innermost()->IsNumeric()) return;
    d.reporter.Warning(variable.position, "uninitialized-const",
                       Quote(variable) + " is const, and has no value");
    return;
  }
  DiagnoseOrder(d, *value);
  // It counts as written this early only if its own initializer names it.
  if (!variable.is_written) return;
  Flow flow(d, /*tracks_locals=*/false);
  flow.Track(variable);
  flow.Visit(value);
  if (flow.findings().empty()) return;
  // `int x = x;` is how C says that a variable needs no value.
  d.reporter.Warning(flow.findings().front().at, "uninitialized",
                     Quote(variable) + " is read in its own initializer",
                     {.is_advice = EscapesDxc(variable) || value->Is(Kind::kVariable)});
}

}  // namespace weft::hlsl
