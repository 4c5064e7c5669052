#include "passes/select_instructions/selector.h"

#include <string>

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/memory.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::selection {
namespace {

// The mark spreads through arithmetic and through the shader's own variables, and ends at a handle:
// what is read from a resource is not non-uniform unless the source says so again.
llvm::DenseSet<const llvm::Value*> FindNonUniformValues(const llvm::Module& module) {
  llvm::DenseSet<const llvm::Value*> marked;
  llvm::SmallVector<const llvm::Value*, 16> pending;
  for (const llvm::Function& function : module) {
    if (IsOperation(&function, IrOp::kNonUniform)) pending.push_back(&function);
  }
  const auto mark = [&](const llvm::Value* value) {
    if (marked.insert(value).second && !IsHandleType(value->getType())) pending.push_back(value);
  };
  while (!pending.empty()) {
    for (const llvm::Use& use : pending.pop_back_val()->uses()) {
      if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(use.getUser())) {
        const llvm::Value* variable = RootOf(store->getPointerOperand());
        if (use.getOperandNo() == 0 && !llvm::isa<llvm::CallInst>(variable)) mark(variable);
        continue;
      }
      if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(use.getUser())) {
        for (const llvm::User* call : exit->getFunction()->users()) mark(call);
      } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser())) {
        const llvm::Function* callee = call->getCalledFunction();
        if (callee != nullptr && !callee->isDeclaration() &&
            use.getOperandNo() < callee->arg_size()) {
          mark(callee->getArg(use.getOperandNo()));
        }
      }
      mark(use.getUser());
    }
  }
  return marked;
}

}  // namespace

Selector::Selector(ModuleBuilder& builder, Types& types, Globals& globals, Functions& functions,
                   DebugGraph* debug)
    : Code(builder, types, globals),
      functions(functions),
      debug(debug),
      non_uniform(FindNonUniformValues(*builder.unit().ir)) {}

Id Selector::Get(llvm::Value* value) {
  if (!llvm::isa<llvm::Constant>(value)) {
    const auto known = values_.find(value);
    // Only a block that is never reached can use a value ahead of its definition.
    if (known == values_.end()) return globals.Undef(PlainOf(value));
    if (known->second != 0) return known->second;
  } else if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(value)) {
    if (const Id id = SelectConstantExpression(expression)) return id;
  } else if (llvm::isa<llvm::Function>(value)) {
    return Fail(types.Int(32), "SPIR-V has no pointers to functions");
  } else {
    return globals.Operand(llvm::cast<llvm::Constant>(value));
  }
  return Fail(types.Int(32), "cannot tell which member or element this pointer points to");
}

Id Selector::Get(llvm::Value* value, const Type* type) {
  if (llvm::isa<llvm::ConstantData, llvm::ConstantAggregate>(value)) {
    return globals.Constant(llvm::cast<llvm::Constant>(value), type);
  }
  return Convert(*this, Get(value), type);
}

Id Selector::GetPointer(llvm::Value* pointer) {
  if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(pointer)) {
    return SelectConstantExpression(expression);
  }
  const auto known = values_.find(pointer);
  return known != values_.end() ? known->second : Get(pointer);
}

Id Selector::SelectConstantExpression(llvm::ConstantExpr* expression) {
  if (const Id known = constant_pointers_.lookup(expression)) return known;
  Id id = 0;
  if (auto* path = llvm::dyn_cast<llvm::GEPOperator>(expression)) {
    id = SelectElementPointer(*this, *path);
  } else if (expression->isCast()) {
    id = SelectCast(*this, expression->getOpcode(), expression->getOperand(0),
                    expression->getType());
  } else {
    id = Fail(types.Int(32), llvm::Twine("SPIR-V cannot express a constant '") +
                                 expression->getOpcodeName() + "' of an address");
  }
  return constant_pointers_[expression] = id;
}

void Selector::SetAside(llvm::Instruction& access) {
  untyped.accesses.push_back(&access);
  for (llvm::Value* operand : access.operands()) {
    if (!operand->getType()->isPointerTy() || llvm::isa<llvm::Function>(operand)) continue;
    llvm::Value* root = RootOf(operand);
    const Type* pointer = TypeOf(Get(root));
    if (pointer->Is(Op::OpTypePointer)) untyped.root_types[root] = types.Shape(pointer->element);
  }
}

Id Selector::Unsupported(const llvm::Instruction& instruction) {
  std::string what = std::string("the instruction '") + instruction.getOpcodeName() + "'";
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::Function* callee = call->getCalledFunction();
    const llvm::StringRef operation = OperationName(call);
    what = callee == nullptr
               ? "an indirect call or inline assembly"
               : "a call to '" + (operation.empty() ? callee->getName() : operation).str() + "'";
  }
  return Fail(types.Int(32), what + " cannot be compiled to SPIR-V for this target");
}

}  // namespace weft::selection
