#include "passes/parse_hlsl/constants/interpreter.h"

#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/syntax/limits.h"
#include "passes/parse_hlsl/values/operators.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

// What the stack has room for.
constexpr unsigned kMaxNesting = 16 * kMaxConstexprDepth;

// Labels stand in the blocks of their `switch`, and in no other statement.
const Stmt* FindLabel(llvm::ArrayRef<Stmt*> stmts, llvm::function_ref<bool(const Stmt&)> wanted) {
  for (const Stmt* stmt : stmts) {
    if (stmt->kind == Stmt::Kind::kLabel && wanted(*stmt)) return stmt;
    if (stmt->kind != Stmt::Kind::kBlock) continue;
    if (const Stmt* label = FindLabel(stmt->children, wanted)) return label;
  }
  return nullptr;
}

// Whether it is a local variable or `this`, or a part of one.
bool IsLocalPlace(const Expr& expr) {
  const Expr* root = &expr;
  while (llvm::is_contained({Kind::kField, Kind::kBase, Kind::kIndex, Kind::kSwizzle}, root->kind))
    root = root->operands[0];
  return root->Is(Kind::kThis) || (root->Is(Kind::kVariable) && root->variable->is_local());
}

}  // namespace

bool Interpreter::Spend(uint64_t steps) {
  steps_ += steps;
  return steps_ <= kMaxConstexprSteps && nesting_ <= kMaxNesting;
}

llvm::Value* Interpreter::Compute(const Expr& expr) {
  const llvm::SaveAndRestore nested(nesting_, nesting_ + 1);
  const bool has_value = expr.type->Is(Type::Kind::kVoid) || HasConstants(expr.type);
  return has_value && Spend(1) ? ComputeByKind(expr) : nullptr;
}

llvm::Value* Interpreter::ComputeByKind(const Expr& expr) {
  // It is read after its subscripts, which may write to it.
  if (activation_ != nullptr && IsLocalPlace(expr)) {
    const std::optional<Place> place = PlaceOf(expr);
    return place ? Load(*place) : nullptr;
  }
  switch (expr.kind) {
    case Kind::kVariable:
      return expr.is_constant ? evaluator_.InitialValue(*expr.variable) : nullptr;
    case Kind::kAssign:
    case Kind::kIncrement: {
      std::optional<Place> place;
      return Update(expr, place);
    }
    case Kind::kCall:
      return Call(expr);
    case Kind::kComma:
      for (const Expr* operand : expr.operands.drop_back()) {
        if (Compute(*operand) == nullptr) return nullptr;
      }
      return Compute(*expr.operands.back());
    case Kind::kConditional:
      return evaluator_.ComputeChoice(expr);
    case Kind::kConvert:
      if (expr.type->Is(Type::Kind::kVoid)) return Compute(*expr.operands[0]);
      [[fallthrough]];
    default:
      return evaluator_.ComputeByKind(expr);
  }
}

// Arguments are copied in and out, and so is the object. What the device would pass by address must
// have the value here that it has once all arguments are computed.
llvm::Value* Interpreter::Call(const Expr& call) {
  const Function& function = *call.function;
  if (!function.is_constexpr || !function.is_checked || calls_ == kMaxConstexprDepth)
    return nullptr;
  struct Argument {
    const Variable* parameter;  // null for the object
    const Type* type;           // as the caller has it
    bool is_output;
    std::optional<Place> place = std::nullopt;
    llvm::Value* value = nullptr;
  };
  llvm::SmallVector<Argument, 4> arguments;
  for (const auto [index, operand] : llvm::enumerate(call.operands)) {
    const bool is_object = call.has_object && index == 0;
    const Variable* parameter =
        is_object ? nullptr : function.parameters[index - (call.has_object ? 1 : 0)];
    Argument argument = {parameter, operand->type,
                         is_object ? function.writes_object : parameter->passing != Passing::kIn};
    if (argument.is_output || (is_object && activation_ != nullptr && IsLocalPlace(*operand))) {
      argument.place = PlaceOf(*operand);
      if (argument.place) argument.value = Load(*argument.place);
    } else {
      argument.value = Compute(*operand);
    }
    if (argument.value == nullptr) return nullptr;
    arguments.push_back(std::move(argument));
  }
  std::vector<llvm::Value*> values;
  Activation callee;
  for (const auto& [parameter, given, is_output, place, early] : arguments) {
    const Type* type = parameter != nullptr ? parameter->type : given;
    llvm::Value* value = place ? Load(*place) : early;
    // The device copies some `inout` arguments early and others not, so it is left to decide.
    if (parameter != nullptr && value != early) return nullptr;
    if (type->IsUnbounded() || !HasConstants(type)) return nullptr;
    // An `out` argument is copied in too where it can be, so that the callee may leave it alone.
    const bool is_unset = parameter != nullptr && parameter->passing == Passing::kOut &&
                          LeafCount(given) < LeafCount(type);
    values.push_back(is_unset ? llvm::Constant::getNullValue(builder_.Lower(type))
                              : builder_.Convert({value, given}, type));
    callee.variables[parameter] = values.back();
  }
  auto& results = evaluator_.program_.results;
  auto key = std::pair(&function, std::move(values));
  if (const auto known = results.find(key); known != results.end()) return known->second;

  {
    const llvm::SaveAndRestore current(activation_, &callee);
    const llvm::SaveAndRestore depth(calls_, calls_ + 1);
    if (Run(*function.body) == Flow::kFailed) return nullptr;
  }
  if (function.result->Is(Type::Kind::kVoid)) callee.result = builder_.ir().getFalse();
  if (callee.result == nullptr) return nullptr;
  if (llvm::none_of(arguments, [](const Argument& it) { return it.is_output; }))
    results[std::move(key)] = llvm::cast<llvm::Constant>(callee.result);
  for (const auto& [parameter, given, is_output, place, early] : arguments) {
    if (!is_output || !place) continue;
    const Value value = {callee.variables[parameter],
                         parameter != nullptr ? parameter->type : given};
    if (!Store(*place, builder_.Convert(value, given))) return nullptr;
  }
  return callee.result;
}

// An assignment or an increment, in the generator's order.
llvm::Value* Interpreter::Update(const Expr& expr, std::optional<Place>& place) {
  const Expr& target = *expr.operands[0];
  Value value = {builder_.ir().getInt32(1), builder_.types().Get(Scalar::kInt)};
  Tok op = expr.op;
  if (expr.Is(Kind::kAssign)) {
    value = {Compute(*expr.operands[1]), expr.operands[1]->type};
  } else {
    value = {builder_.Convert(value, target.type), target.type};
    op = op == Tok::kPlusPlus ? Tok::kPlus : Tok::kMinus;
  }
  if (value.ir == nullptr) return nullptr;
  place = PlaceOf(target);
  llvm::Value* old = place ? Load(*place) : nullptr;
  if (old == nullptr) return nullptr;
  if (op != Tok::kEqual) {
    llvm::Value* left = builder_.Convert({old, target.type}, value.type);
    value.ir = builder_.Convert({BuildBinary(builder_, op, value.type, left, value.ir), value.type},
                                target.type);
  }
  if (!Store(*place, value.ir)) return nullptr;
  return expr.is_postfix ? old : Load(*place);
}

std::optional<Interpreter::Place> Interpreter::PlaceOf(const Expr& expr) {
  if (activation_ == nullptr) return std::nullopt;
  std::optional<Place> place;
  switch (expr.kind) {
    case Kind::kThis:
      return Place();
    case Kind::kVariable:
      if (!expr.variable->is_local()) return std::nullopt;
      return Place{expr.variable};
    case Kind::kAssign:
    case Kind::kIncrement:
      return !expr.is_postfix && Update(expr, place) != nullptr ? place : std::nullopt;
    case Kind::kField:
    case Kind::kBase:
    case Kind::kSwizzle:
    case Kind::kIndex:
      place = PlaceOf(*expr.operands[0]);
      if (!place) return std::nullopt;
      place->steps.push_back({&expr, expr.Is(Kind::kIndex) ? Compute(*expr.operands[1]) : nullptr});
      return !expr.Is(Kind::kIndex) || place->steps.back().index != nullptr ? place : std::nullopt;
    default:
      return std::nullopt;
  }
}

llvm::Value* Interpreter::Part(llvm::Value* whole, Place::Step step) {
  const Value operands[] = {{whole, step.part->operands[0]->type}, {step.index, nullptr}};
  return evaluator_.Apply(*step.part, operands);
}

// `whole`, with `value` at the end of the steps.
llvm::Value* Interpreter::WithPart(llvm::Value* whole, llvm::ArrayRef<Place::Step> steps,
                                   llvm::Value* value) {
  if (steps.empty()) return value;
  const auto [part, index] = steps.front();
  llvm::Value* old = Part(whole, steps.front());
  value = old != nullptr ? WithPart(old, steps.drop_front(), value) : nullptr;
  if (value == nullptr) return nullptr;

  llvm::IRBuilder<>& ir = builder_.ir();
  const Type* type = part->operands[0]->type;
  const uint64_t chosen =
      index != nullptr ? llvm::cast<llvm::ConstantInt>(index)->getZExtValue() : 0;
  if (part->Is(Kind::kField)) {
    llvm::Value* word = ir.CreateExtractValue(whole, part->field->index);
    return ir.CreateInsertValue(whole, builder_.InsertBits(word, *part->field, value),
                                part->field->index);
  }
  // Each write makes a whole new constant.
  if (!Spend(type->Is(Type::Kind::kArray) ? type->count / 16 : 0)) return nullptr;
  if (part->Is(Kind::kBase) || type->Is(Type::Kind::kArray)) {
    return ir.CreateInsertValue(whole, value, chosen);
  }
  llvm::SmallVector<Value, 16> all;
  llvm::SmallVector<Value, 4> fresh;
  builder_.Flatten({whole, type}, all);
  builder_.Flatten({value, part->type}, fresh);
  if (!Spend(all.size()) || (chosen + 1) * fresh.size() > all.size()) return nullptr;
  for (const auto [i, component] : llvm::enumerate(fresh)) {
    all[index != nullptr ? chosen * fresh.size() + i : part->components[i]] = component;
  }
  llvm::ArrayRef<Value> rest = all;
  return builder_.Assemble(type, rest);
}

llvm::Value* Interpreter::Load(const Place& place) {
  llvm::Value* value = activation_->variables.lookup(place.variable);
  for (const Place::Step step : place.steps) value = value != nullptr ? Part(value, step) : nullptr;
  return value;
}

bool Interpreter::Store(const Place& place, llvm::Value* value) {
  llvm::Value*& whole = activation_->variables[place.variable];
  whole = whole != nullptr ? WithPart(whole, place.steps, value) : nullptr;
  return whole != nullptr;
}

std::optional<bool> Interpreter::Test(const Expr& condition) {
  const auto* truth = llvm::dyn_cast_if_present<llvm::ConstantInt>(Compute(condition));
  return truth != nullptr ? std::optional(truth->isOne()) : std::nullopt;
}

Interpreter::Flow Interpreter::Run(const Stmt& stmt) {
  const llvm::SaveAndRestore nested(nesting_, nesting_ + 1);
  if (!Spend(1)) return Flow::kFailed;
  if (activation_->label == &stmt) activation_->label = nullptr;
  const bool is_skipped = activation_->label != nullptr && stmt.kind != Stmt::Kind::kBlock &&
                          stmt.kind != Stmt::Kind::kDeclaration;
  return is_skipped ? Flow::kOn : RunByKind(stmt);
}

Interpreter::Flow Interpreter::RunByKind(const Stmt& stmt) {
  switch (stmt.kind) {
    case Stmt::Kind::kBlock:
      return RunAll(stmt.children);
    case Stmt::Kind::kExpression:
      return Compute(*stmt.value) != nullptr ? Flow::kOn : Flow::kFailed;
    case Stmt::Kind::kDeclaration:
      return Declare(*stmt.variable);
    case Stmt::Kind::kIf:
      return RunIf(stmt);
    case Stmt::Kind::kLoop:
      return RunLoop(stmt);
    case Stmt::Kind::kSwitch:
      return RunSwitch(stmt);
    case Stmt::Kind::kLabel:
      return Flow::kOn;
    case Stmt::Kind::kBreak:
      return Flow::kBreak;
    case Stmt::Kind::kContinue:
      return Flow::kContinue;
    case Stmt::Kind::kReturn:
      if (stmt.value == nullptr) return Flow::kReturn;
      activation_->result = Compute(*stmt.value);
      return activation_->result != nullptr ? Flow::kReturn : Flow::kFailed;
    case Stmt::Kind::kDiscard:
      break;
  }
  return Flow::kFailed;
}

Interpreter::Flow Interpreter::RunAll(llvm::ArrayRef<Stmt*> stmts) {
  for (const Stmt* stmt : stmts) {
    if (const Flow flow = Run(*stmt); flow != Flow::kOn) return flow;
  }
  return Flow::kOn;
}

// One without a value is zero, and so is one whose initializer a `switch` has jumped past.
Interpreter::Flow Interpreter::Declare(const Variable& variable) {
  if (!variable.is_local()) {
    const bool is_constant = variable.is_const && evaluator_.InitialValue(variable) != nullptr;
    return is_constant ? Flow::kOn : Flow::kFailed;
  }
  if (!HasConstants(variable.type)) return Flow::kFailed;
  llvm::Value* value = variable.initializer != nullptr && activation_->label == nullptr
                           ? Compute(*variable.initializer)
                           : llvm::Constant::getNullValue(builder_.Lower(variable.type));
  activation_->variables[&variable] = value;
  return value != nullptr ? Flow::kOn : Flow::kFailed;
}

Interpreter::Flow Interpreter::RunIf(const Stmt& stmt) {
  for (size_t i = 0; i <= stmt.children.size(); ++i) {
    const Stmt& arm = i == 0 ? stmt : *stmt.children[i - 1];
    const std::optional<bool> holds = Test(*arm.value);
    if (!holds) return Flow::kFailed;
    if (*holds) return Run(*arm.body);
  }
  return stmt.otherwise != nullptr ? Run(*stmt.otherwise) : Flow::kOn;
}

Interpreter::Flow Interpreter::RunLoop(const Stmt& loop) {
  for (bool tests = !loop.tests_last;; tests = true) {
    const std::optional<bool> holds = tests && loop.value != nullptr ? Test(*loop.value) : true;
    if (!holds) return Flow::kFailed;
    const Flow flow = *holds ? Run(*loop.body) : Flow::kBreak;
    if (flow == Flow::kBreak) return Flow::kOn;
    if (flow == Flow::kReturn || flow == Flow::kFailed) return flow;
    if (loop.step != nullptr && Compute(*loop.step) == nullptr) return Flow::kFailed;
  }
}

Interpreter::Flow Interpreter::RunSwitch(const Stmt& stmt) {
  const llvm::Value* selector = Compute(*stmt.value);
  if (!llvm::isa_and_present<llvm::ConstantInt>(selector)) return Flow::kFailed;
  const Stmt* label = FindLabel(stmt.children, [&](const Stmt& it) {
    return it.value != nullptr && builder_.Integer(it.number, stmt.value->type) == selector;
  });
  if (label == nullptr) {
    label = FindLabel(stmt.children, [](const Stmt& it) { return it.value == nullptr; });
  }
  if (label == nullptr) return Flow::kOn;
  activation_->label = label;
  const Flow flow = RunAll(stmt.children);
  return flow == Flow::kBreak ? Flow::kOn : flow;
}

}  // namespace weft::hlsl
