#include "passes/parse_hlsl/constants/evaluator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/builtins/emit.h"
#include "passes/parse_hlsl/constants/interpreter.h"
#include "passes/parse_hlsl/values/operators.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;

// A table's row such as `float3(1, -0.5, 2.0f)`; or null. LLVM's folder would make a constant of
// each number and of each step on its way, at ten times the cost.
llvm::Constant* FloatVectorOfLiterals(llvm::LLVMContext& context, const Expr& construct) {
  const Type* type = construct.type;
  if (!type->Is(Type::Kind::kVector) || type->scalar != Scalar::kFloat || type->columns == 1) {
    return nullptr;
  }
  llvm::SmallVector<float, 4> numbers;
  for (const Expr* operand : construct.operands) {
    const Scalar scalar = operand->type->scalar;
    if (!operand->type->Is(Type::Kind::kScalar)) return nullptr;
    if (operand->Is(Kind::kReal) && (scalar == Scalar::kLiteralFloat || scalar == Scalar::kFloat)) {
      numbers.push_back(static_cast<float>(operand->real));
    } else if (operand->Is(Kind::kInteger) && scalar == Scalar::kLiteralInt) {
      numbers.push_back(static_cast<float>(operand->integer));
    } else {
      return nullptr;
    }
  }
  return numbers.size() == type->columns ? llvm::ConstantDataVector::get(context, numbers)
                                         : nullptr;
}

// An array whose operands are its elements; or null.
llvm::Constant* ArrayOfElements(ValueBuilder& builder, const Type* type,
                                llvm::ArrayRef<Value> operands) {
  if (!type->Is(Type::Kind::kArray) || !type->element->IsNumeric() ||
      operands.size() != type->count) {
    return nullptr;
  }
  llvm::SmallVector<llvm::Constant*> elements;
  for (const Value& operand : operands) {
    auto* constant = llvm::dyn_cast<llvm::Constant>(operand.ir);
    if (constant == nullptr || operand.type->plain != type->element->plain) return nullptr;
    elements.push_back(constant);
  }
  return llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(builder.Lower(type)), elements);
}

}  // namespace

bool HasConstants(const Type* type) {
  return type->IsNumeric() || !Contains(type, [](const Type* part) {
           return !part->IsNumeric() && !part->Is(Type::Kind::kEnum) &&
                  !part->Is(Type::Kind::kArray) && !part->Is(Type::Kind::kStruct) &&
                  !part->IsObject(ObjectKind::Class::kPointer);
         });
}

void Evaluator::Folder::Error(const llvm::Twine& message) {
  reporter_.Error(position, message);
  has_failed = true;
}

llvm::Module& Evaluator::Folder::module() { llvm_unreachable("no constant needs a module"); }

DeclaredType Evaluator::Folder::Declare(const Type* /*type*/) {
  llvm_unreachable("no constant has a type that needs a declaration");
}

llvm::Value* Evaluator::Folder::CallUnfolded(IrOp /*operation*/, llvm::Type* result,
                                             llvm::ArrayRef<llvm::Value*> /*operands*/) {
  has_failed = true;
  return llvm::PoisonValue::get(result);
}

llvm::Constant* Evaluator::Evaluate(const Expr& expr) {
  if (!expr.is_constant) return nullptr;
  const llvm::SaveAndRestore<Interpreter*> outside(interpreter_, nullptr);
  auto* constant = llvm::cast_if_present<llvm::Constant>(Compute(expr));
  return llvm::isa_and_present<llvm::UndefValue>(constant) ? nullptr : constant;
}

llvm::Constant* Evaluator::InitialValue(const Variable& variable) {
  if (variable.initializer == nullptr) return nullptr;
  const auto [known, is_new] = program_.initial_values.try_emplace(&variable);
  if (!is_new) return known->second;
  llvm::Constant* value = Evaluate(*variable.initializer);
  return program_.initial_values[&variable] = value;
}

bool Evaluator::CanRun(const Expr& call) {
  if (!llvm::all_of(call.operands, [](const Expr* operand) { return operand->is_constant; })) {
    return false;
  }
  // What cannot be computed now is left to the device.
  const llvm::Value* value = nullptr;
  program_.reporter.Attempt([&] { value = Compute(call); });
  return value != nullptr && !llvm::isa<llvm::UndefValue>(value);
}

llvm::Value* Evaluator::Compute(const Expr& expr) {
  return interpreter_ != nullptr ? interpreter_->Compute(expr) : ComputeByKind(expr);
}

llvm::Value* Evaluator::ComputeByKind(const Expr& expr) {
  if (!HasConstants(expr.type)) return nullptr;
  switch (expr.kind) {
    case Kind::kCall:
      return Interpreter(*this).Compute(expr);
    case Kind::kVariable:
      return InitialValue(*expr.variable);
    case Kind::kBinary:
      return ComputeChain(expr);
    case Kind::kLogical:
    case Kind::kConditional:
      return ComputeChoice(expr);
    case Kind::kConstruct:
      if (llvm::Constant* row = FloatVectorOfLiterals(program_.context, expr)) return row;
      break;
    default:
      break;
  }
  llvm::SmallVector<Value, 4> operands;
  for (const Expr* operand : expr.operands) {
    if (operands.emplace_back(Compute(*operand), operand->type).ir == nullptr) return nullptr;
  }
  return Apply(expr, operands);
}

llvm::Value* Evaluator::ComputeChain(const Expr& expr) {
  const llvm::SmallVector<const Expr*, 8> chain = ChainOf(expr);
  llvm::Value* value = Compute(*chain.front()->operands[0]);
  for (const Expr* step : chain) {
    llvm::Value* right = value != nullptr ? Compute(*step->operands[1]) : nullptr;
    if (right == nullptr) return nullptr;
    value = BuildBinary(folder_, step->op, step->operands[1]->type, value, right);
  }
  return value;
}

// What is not chosen need not have a value.
llvm::Value* Evaluator::ComputeChoice(const Expr& expr) {
  auto* condition = llvm::dyn_cast_if_present<llvm::ConstantInt>(Compute(*expr.operands[0]));
  if (condition == nullptr) return nullptr;
  if (expr.Is(Kind::kConditional)) return Compute(*expr.operands[condition->isOne() ? 1 : 2]);
  return condition->isOne() == (expr.op == Tok::kAmpAmp) ? Compute(*expr.operands[1]) : condition;
}

llvm::Value* Evaluator::Apply(const Expr& expr, llvm::ArrayRef<Value> operands) {
  llvm::IRBuilder<>& ir = folder_.ir();
  switch (expr.kind) {
    case Kind::kInteger:
      return folder_.Integer(expr.integer, expr.type);
    case Kind::kReal:
      return llvm::ConstantFP::get(folder_.Lower(expr.type), expr.real);
    case Kind::kBase:
      return ir.CreateExtractValue(operands[0].ir, 0);
    case Kind::kField:
      return folder_.ExtractBits(ir.CreateExtractValue(operands[0].ir, expr.field->index),
                                 *expr.field);
    case Kind::kIndex:
      return Element(operands[0], operands[1].ir, expr.type);
    case Kind::kSwizzle:
      return folder_.Components(
          operands[0],
          llvm::SmallVector<int, 4>(expr.components, expr.components + expr.type->components()));
    case Kind::kConvert:
      return folder_.Convert(operands[0], expr.type);
    case Kind::kConstruct:
      if (llvm::Constant* table = ArrayOfElements(folder_, expr.type, operands)) return table;
      return BuildConstruct(folder_, expr.type, operands.size(),
                            [&](size_t index) { return operands[index]; });
    case Kind::kUnary:
      return BuildUnary(folder_, expr.op, operands[0]);
    case Kind::kSelect:
      return BuildSelect(folder_, expr.type, operands[0].ir, operands[1].ir, operands[2].ir);
    case Kind::kBuiltin: {
      if (!OnlyComputes(*expr.builtin)) return nullptr;
      folder_.position = expr.position;
      folder_.has_failed = false;
      llvm::Value* result = EmitBuiltin(folder_, *expr.builtin, {}, operands);
      return folder_.has_failed ? nullptr : result;
    }
    default:
      return nullptr;
  }
}

llvm::Value* Evaluator::Element(Value whole, const llvm::Value* index, const Type* element) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (known == nullptr) return nullptr;
  const uint64_t chosen = known->getZExtValue();
  if (llvm::Type* array = whole.ir->getType(); array->isArrayTy()) {
    if (chosen >= array->getArrayNumElements()) return nullptr;
    return folder_.ir().CreateExtractValue(whole.ir, chosen);
  }
  const unsigned length = whole.type->components();
  if (interpreter_ != nullptr && chosen >= length / element->components()) return nullptr;
  // The only row of a matrix, or the only component of a vector, is all of it.
  if (element->components() == length) return whole.ir;
  return folder_.Swizzle(whole.ir, static_cast<int>(std::min<uint64_t>(chosen, length - 1)));
}

}  // namespace weft::hlsl
