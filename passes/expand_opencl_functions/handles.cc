#include "passes/expand_opencl_functions/handles.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "targets/opencl/functions.h"
#include "targets/opencl/signature.h"

namespace weft::expand_opencl_functions {
namespace {

using llvm::CallInst;
using llvm::Function;
using llvm::Type;
using llvm::Value;

// Also where the call and the function disagree about the type.
Function* CalleeOf(const CallInst& call) {
  return llvm::dyn_cast<Function>(call.getCalledOperand());
}

llvm::FunctionType* TypeOfOperands(const CallInst& call) {
  const llvm::FunctionType* old = call.getFunctionType();
  llvm::SmallVector<Type*, 8> parameters;
  for (unsigned i = 0; i < old->getNumParams(); ++i)
    parameters.push_back(call.getArgOperand(i)->getType());
  return llvm::FunctionType::get(call.getType(), parameters, old->isVarArg());
}

// A pointer's attributes do not suit a handle.
llvm::AttributeList Fitted(llvm::AttributeList attributes, llvm::FunctionType* type) {
  llvm::LLVMContext& context = type->getContext();
  if (type->getReturnType()->isTargetExtTy())
    attributes = attributes.removeAttributesAtIndex(context, llvm::AttributeList::ReturnIndex);
  for (const auto [index, parameter] : llvm::enumerate(type->params())) {
    if (parameter->isTargetExtTy()) attributes = attributes.removeParamAttributes(context, index);
  }
  return attributes;
}

class Handles {
 public:
  explicit Handles(const llvm::SetVector<Function*>& built_ins) : built_ins_(built_ins) {}

  void Seed(CallInst& call) {
    const auto parameters = opencl::ParametersIn(CalleeOf(call)->getName());
    for (const auto [operand, parameter] : llvm::zip(call.args(), parameters)) {
      Type* type = parameter.HandleIn(call.getContext());
      if (type == nullptr || !operand->getType()->isPointerTy()) continue;
      Mark(operand, type);
      // A copy takes an event, and gives one.
      if (type->getTargetExtName() == "spirv.Event" && call.getType()->isPointerTy())
        Mark(&call, type);
    }
  }

  bool Retype() {
    for (size_t i = 0; i < values_.size() && is_possible_; ++i) {
      const auto [value, type] = values_.begin()[i];
      Spread(value, type);
    }
    if (!is_possible_ || (values_.empty() && constants_.empty())) return false;
    for (const auto& [value, type] : values_) value->mutateType(type);
    for (const auto& [use, type] : constants_) {
      const bool is_null = type->getTargetExtName() == "spirv.Event";
      use->set(is_null ? llvm::Constant::getNullValue(type) : llvm::PoisonValue::get(type));
    }
    for (const auto& [variable, type] : variables_) variable->setAllocatedType(type);
    for (Function* function : functions_) Redefine(*function);
    return true;
  }

 private:
  void Mark(Value* value, Type* type) {
    is_possible_ &=
        value->getType()->isPointerTy() && values_.insert({value, type}).first->second == type;
  }

  void Mark(llvm::Use& use, Type* type) {
    if (llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(use.get())) {
      constants_.insert({&use, type});
    } else {
      Mark(use.get(), type);
    }
  }

  // Other memory holds bits, whatever their type.
  void MarkVariable(Value* pointer, Type* type) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(pointer);
    if (variable == nullptr || !variable->getAllocatedType()->isPointerTy() ||
        !variables_.insert({variable, type}).second) {
      return;
    }
    for (llvm::User* user : variable->users()) {
      if (llvm::isa<llvm::LoadInst>(user)) Mark(user, type);
      if (llvm::isa<llvm::StoreInst>(user) && user->getOperand(1) == variable)
        Mark(user->getOperandUse(0), type);
    }
  }

  void SpreadToDefinition(Value* value, Type* type) {
    if (auto* parameter = llvm::dyn_cast<llvm::Argument>(value)) {
      Function* function = parameter->getParent();
      functions_.insert(function);
      for (llvm::User* user : function->users()) {
        auto* call = llvm::dyn_cast<CallInst>(user);
        is_possible_ &= call != nullptr && call->getCalledFunction() == function;
        if (is_possible_) Mark(call->getArgOperandUse(parameter->getArgNo()), type);
      }
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
      MarkVariable(load->getPointerOperand(), type);
    } else if (llvm::isa<llvm::PHINode, llvm::SelectInst>(value)) {
      for (llvm::Use& operand : llvm::cast<llvm::User>(value)->operands()) {
        if (operand->getType()->isPointerTy()) Mark(operand, type);
      }
    } else {
      auto* call = llvm::dyn_cast<CallInst>(value);
      is_possible_ &= call != nullptr && built_ins_.contains(CalleeOf(*call));
    }
  }

  void Spread(Value* value, Type* type) {
    SpreadToDefinition(value, type);
    if (!is_possible_) return;
    for (llvm::Use& use : value->uses()) {
      llvm::User* user = use.getUser();
      auto* call = llvm::dyn_cast<CallInst>(user);
      if (llvm::isa<llvm::PHINode, llvm::SelectInst>(user)) {
        Mark(user, type);
      } else if (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 0) {
        MarkVariable(user->getOperand(1), type);
      } else if (call == nullptr || !built_ins_.contains(CalleeOf(*call))) {
        Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
        is_possible_ &=
            callee != nullptr && !callee->isIntrinsic() && use.getOperandNo() < callee->arg_size();
        if (is_possible_) Mark(callee->getArg(use.getOperandNo()), type);
      }
    }
  }

  // Its parameters and its callers' operands have their new types already.
  static void Redefine(Function& old) {
    llvm::SmallVector<Type*, 8> parameters;
    for (const llvm::Argument& parameter : old.args()) parameters.push_back(parameter.getType());
    auto* type = llvm::FunctionType::get(old.getReturnType(), parameters, old.isVarArg());
    Function* made = Function::Create(type, old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), made);
    made->takeName(&old);
    made->copyAttributesFrom(&old);
    made->copyMetadata(&old, 0);
    made->setComdat(old.getComdat());
    made->setAttributes(Fitted(old.getAttributes(), type));
    made->splice(made->begin(), &old);
    for (auto [before, after] : llvm::zip(old.args(), made->args()))
      before.replaceAllUsesWith(&after);
    for (llvm::User* user : old.users()) {
      auto* call = llvm::cast<CallInst>(user);
      call->mutateFunctionType(type);
      call->setAttributes(Fitted(call->getAttributes(), type));
    }
    old.replaceAllUsesWith(made);
    old.eraseFromParent();
  }

  const llvm::SetVector<Function*>& built_ins_;
  llvm::MapVector<Value*, Type*> values_;
  llvm::MapVector<llvm::Use*, Type*> constants_;
  llvm::MapVector<llvm::AllocaInst*, Type*> variables_;
  llvm::SetVector<Function*> functions_;
  bool is_possible_ = true;
};

}  // namespace

bool TypeHandles(llvm::Module& module) {
  llvm::SetVector<Function*> built_ins;
  for (Function& function : module) {
    if (function.isDeclaration() && FindOpenClFunction(function) != nullptr)
      built_ins.insert(&function);
  }
  std::vector<CallInst*> calls;
  for (Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<CallInst>(&instruction);
      if (call != nullptr && built_ins.contains(CalleeOf(*call))) calls.push_back(call);
    }
  }
  Handles handles(built_ins);
  for (CallInst* call : calls) handles.Seed(*call);
  bool changed = handles.Retype();

  llvm::DenseMap<std::pair<Function*, Type*>, Function*> declarations;
  for (CallInst* call : calls) {
    Function* callee = CalleeOf(*call);
    llvm::FunctionType* type = TypeOfOperands(*call);
    if (type == callee->getFunctionType()) continue;
    Function*& declaration = declarations[{callee, type}];
    if (declaration == nullptr) {
      declaration = Function::Create(type, callee->getLinkage(), callee->getName(), module);
      declaration->addFnAttrs({module.getContext(), callee->getAttributes().getFnAttrs()});
    }
    call->setCalledFunction(declaration);
    call->setAttributes(Fitted(call->getAttributes(), type));
    changed = true;
  }
  return changed;
}

}  // namespace weft::expand_opencl_functions
