#include "passes/select_instructions/functions.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/IR/Operator.h"
#include "passes/select_instructions/kernels.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/spirv/steps.h"

namespace weft::selection {
namespace {

using Kind = Callee::Kind;
using Pointees = llvm::DenseMap<const llvm::Argument*, llvm::Type*>;

Callee Instruction(const spirv::Entry* grammar) {
  return {.kind = grammar != nullptr ? Kind::kInstruction : Kind::kUnsupported, .grammar = grammar};
}

Callee Extended(spirv::ExtendedSet set, llvm::StringRef name) {
  const spirv::Entry* grammar = spirv::FindExtended(set, name);
  if (grammar == nullptr) return {};
  return {Kind::kExtended, grammar, spirv::ImportName(set), grammar->value};
}

Callee ClassifyIntrinsic(llvm::Intrinsic::ID id) {
  switch (id) {
    case llvm::Intrinsic::assume:
    case llvm::Intrinsic::donothing:
    case llvm::Intrinsic::experimental_convergence_anchor:
    case llvm::Intrinsic::experimental_convergence_entry:
    case llvm::Intrinsic::experimental_convergence_loop:
    case llvm::Intrinsic::experimental_noalias_scope_decl:
    case llvm::Intrinsic::lifetime_end:
    case llvm::Intrinsic::lifetime_start:
    case llvm::Intrinsic::sideeffect:
    case llvm::Intrinsic::spv_loop_merge:  // the block's terminator selects these two
    case llvm::Intrinsic::spv_selection_merge:
      return {.kind = Kind::kIgnored};
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::expect_with_probability:
      return {.kind = Kind::kIdentity};
    case llvm::Intrinsic::spv_assume:
      return Instruction(spirv::FindOpcode(Op::OpAssumeTrueKHR));
    case llvm::Intrinsic::spv_expect:
      return Instruction(spirv::FindOpcode(Op::OpExpectKHR));
    default:
      return {};
  }
}

Callee ClassifyOperation(llvm::StringRef name) {
  switch (OperationNamed(name).id) {
    case IrOp::kHandle:
      return {.kind = Kind::kHandle};
    case IrOp::kBuffer:
      return {.kind = Kind::kBuffer};
    case IrOp::kAddress:
      return {.kind = Kind::kAddress};
    case IrOp::kLeaveLoop:
      return {.kind = Kind::kIgnored};
    case IrOp::kNonUniform:
    case IrOp::kPrecise:
      return {.kind = Kind::kIdentity};
    default:
      break;
  }
  if (!name.consume_front("spirv.")) return {};
  const auto [group, member] = name.split('.');
  if (group == "GLSL") return Extended(spirv::ExtendedSet::kGlsl, member);
  if (group == "OpenCL") return Extended(spirv::ExtendedSet::kOpenCl, member);
  if (group == "DebugPrintf") return {Kind::kExtended, nullptr, "NonSemantic.DebugPrintf", 1};
  if (group == "DebugBreak") return {Kind::kExtended, nullptr, "NonSemantic.DebugBreak", 1};
  if (uint32_t number = 0; group == "Step" && !member.getAsInteger(10, number)) {
    return {Kind::kExtended, nullptr, spirv::kStepSet, number};
  }
  if (group == "Inline") return {.kind = Kind::kInline};
  if (group == "BuiltIn") {
    const spirv::Entry* built_in = spirv::FindEnumerant(spirv::OperandKind::kBuiltIn, member);
    return built_in != nullptr ? Callee{.kind = Kind::kBuiltIn, .number = built_in->value}
                               : Callee{};
  }
  if (member.empty()) return Instruction(spirv::FindOpcode(name));
  const spirv::Entry* rounding = spirv::FindEnumerant(spirv::OperandKind::kFPRoundingMode, group);
  Callee conversion = Instruction(rounding != nullptr ? spirv::FindOpcode(member) : nullptr);
  conversion.rounding = rounding;
  return conversion;
}

// The parameter that an operand is passed to, or null.
const llvm::Argument* ParameterFor(const llvm::Use& use) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || use.getOperandNo() >= callee->arg_size()) return nullptr;
  return callee->getArg(use.getOperandNo());
}

// The type that an instruction takes the memory at one of its operands to have, or null.
llvm::Type* AccessedType(const llvm::Use& use, const Pointees& known) {
  const llvm::User* user = use.getUser();
  if (const auto* path = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
    return path->getSourceElementType();
  }
  if (llvm::getLoadStorePointerOperand(user) == use.get()) return llvm::getLoadStoreType(user);
  if (llvm::Type* stated = StatedPointee(use)) return stated;
  return known.lookup(ParameterFor(use));
}

// The type that a pointer was made with, or null.
llvm::Type* OriginalType(const llvm::Value* pointer, const Pointees& known) {
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(pointer);
  return parameter != nullptr ? known.lookup(parameter) : PointeeOf(pointer);
}

bool StepsThroughMemory(const llvm::User* user) {
  if (llvm::isa<llvm::MemIntrinsic>(user)) return true;
  const auto* step = llvm::dyn_cast<llvm::GEPOperator>(user);
  return step != nullptr && step->hasIndices() && !IsTypedStep(*step);
}

// LLVM's pointers have no types, and SPIR-V's parameters need them. A parameter points to the
// largest type that it is accessed as. A logical one that is stepped through, or never accessed,
// points to the largest that a caller passes.
class PointeeInference {
 public:
  PointeeInference(llvm::Module& module, bool kernel) : layout_(module.getDataLayout()) {
    for (llvm::Function& function : module) {
      for (const llvm::Instruction& instruction : InstructionsOf(function)) {
        for (const llvm::Use& use : instruction.operands()) {
          if (use->getType()->isPointerTy()) uses_.push_back(&use);
        }
      }
    }
    while (LearnFromAccesses()) {
    }
    if (kernel) return;
    for (const llvm::Function& function : module) {
      for (const llvm::Argument& parameter : function.args()) {
        if (!pointees_.contains(&parameter) ||
            llvm::any_of(parameter.users(), StepsThroughMemory)) {
          open_.insert(&parameter);
        }
      }
    }
    while (LearnFromCallers() || LearnFromAccesses()) {
    }
  }

  Pointees Take() { return std::move(pointees_); }

 private:
  bool Widen(const llvm::Argument* parameter, llvm::Type* type) {
    if (parameter == nullptr || type == nullptr) return false;
    const auto size = [&](llvm::Type* of) -> uint64_t {
      return of->isSized() ? layout_.getTypeAllocSize(of) : 0;
    };
    llvm::Type*& known = pointees_[parameter];
    if (known != nullptr && size(known) >= size(type)) return false;
    known = type;
    return true;
  }

  bool LearnFromAccesses() {
    bool changed = false;
    for (const llvm::Use* use : uses_) {
      changed |= Widen(llvm::dyn_cast<llvm::Argument>(use->get()), AccessedType(*use, pointees_));
    }
    return changed;
  }

  bool LearnFromCallers() {
    bool changed = false;
    for (const llvm::Use* use : uses_) {
      const llvm::Argument* parameter = ParameterFor(*use);
      if (open_.contains(parameter))
        changed |= Widen(parameter, OriginalType(use->get(), pointees_));
    }
    return changed;
  }

  const llvm::DataLayout& layout_;
  std::vector<const llvm::Use*> uses_;
  llvm::DenseSet<const llvm::Argument*> open_;
  Pointees pointees_;
};

}  // namespace

llvm::Type* StatedPointee(const llvm::Use& operand) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(operand.getUser());
  return call != nullptr ? call->getAttributes().getParamByRefType(operand.getOperandNo())
                         : nullptr;
}

const Callee& Functions::Get(llvm::Function& function) {
  if (const Callee* known = callees_.lookup(&function)) return *known;
  const llvm::StringRef operation = OperationName(&function);
  storage_.push_back(function.isIntrinsic() ? ClassifyIntrinsic(function.getIntrinsicID())
                     : operation.empty()    ? MakeFunction(function)
                                            : ClassifyOperation(operation));
  return *(callees_[&function] = &storage_.back());
}

Callee Functions::MakeFunction(llvm::Function& function) {
  if (function.isVarArg()) return {};
  Callee callee = {.kind = Kind::kFunction, .id = builder_.NewId()};
  callee.result = types_.Plain(function.getReturnType());
  for (llvm::Argument& parameter : function.args()) {
    callee.parameters.push_back(ParameterType(parameter));
  }
  // Whoever links with the function knows it by its declared types.
  const std::optional<Declaration> declaration = Declaration::Of(function);
  if (declaration && declaration->parameters().size() == function.arg_size()) {
    const auto with_sign = [&](const Type* type, DeclaredType declared) {
      if (declared.Is(DeclaredType::Kind::kVector)) declared = declared.element();
      return types_.WithSign(type, declared.Is(DeclaredType::Kind::kInt));
    };
    callee.result = with_sign(callee.result, declaration->type());
    for (const auto [type, parameter] : llvm::zip(callee.parameters, declaration->parameters())) {
      if (!type->Is(Op::OpTypePointer)) type = with_sign(type, parameter.type());
    }
  }
  needed_.push_back(&function);
  return callee;
}

const Type* Functions::ParameterType(llvm::Argument& parameter) {
  llvm::Type* type = parameter.getType();
  if (!type->isPointerTy()) return types_.Plain(type);
  llvm::Type* pointee = parameter.getPointeeInMemoryValueType();
  const std::optional<Declaration> declaration = Declaration::Of(*parameter.getParent());
  if (declaration && declaration->parameters().size() == parameter.getParent()->arg_size()) {
    pointee = declaration->parameters()[parameter.getArgNo()].type().ValueType();
  }
  if (pointee == nullptr && builder_.kernel()) pointee = DeclaredPointee(parameter);
  if (pointee == nullptr) {
    if (!pointees_) pointees_ = PointeeInference(*builder_.unit().ir, builder_.kernel()).Take();
    pointee = pointees_->lookup(&parameter);
  }
  const spv::StorageClass storage =
      builder_.kernel() ? types_.Plain(type)->storage : spv::StorageClass::Function;
  if (pointee != nullptr && pointee->isArrayTy() && pointee->getArrayNumElements() == 0) {
    pointee = pointee->getArrayElementType();
  }
  return types_.Pointer(
      storage, pointee != nullptr ? types_.Plain(pointee) : types_.Int(builder_.kernel() ? 8 : 32));
}

}  // namespace weft::selection
