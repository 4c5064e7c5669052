// A shader's vectors have four components at most. Shader model 6.9 has longer ones, and Clang
// holds a matrix as one. Where such a vector is kept or passed it becomes an array, and what is
// computed from it is computed for each component. Afterwards no type or declaration has one.
// A kernel keeps those of 8 and 16, but LLVM's optimizer makes any length of them.
//
//   %a = load <6 x float>, ptr %p                 %a = load [6 x float], ptr %p
//   %s = fmul <6 x float> %a, %a             =>   %a.4 = extractvalue [6 x float] %a, 4
//   %x = extractelement <6 x float> %s, 4         %x = fmul float %a.4, %a.4

#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "passes/split_long_vectors/components.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/declaration_mapper.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/layout/long_vectors.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/retype_access.h"
#include "pipeline/transform/simplify.h"

namespace weft::split_long_vectors {
namespace {

using llvm::Instruction;
using llvm::Value;

class SplitDeclarations final : public DeclarationMapper {
  DeclaredType MapType(DeclaredType type, const Site& /*site*/) override {
    const bool is_long =
        type.Is(DeclaredType::Kind::kVector) && type.count() > layout::kMaxShortVector;
    return is_long ? DeclaredType::Array(type.element(), type.count()) : type;
  }
};

// Whether it only keeps or hands on its operands, so that arrays do as well as vectors.
bool OnlyMoves(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) {
    return llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::ExtractValueInst, llvm::InsertValueInst,
                     llvm::ReturnInst>(instruction);
  }
  const llvm::StringRef operation = OperationName(call);
  return operation.empty() ? call->getIntrinsicID() == llvm::Intrinsic::not_intrinsic
                           : operation.starts_with("spirv.Step.");
}

struct Change {
  Instruction* instruction;
  bool computes;  // from or to a long vector; otherwise only its types change
};

class Splitter {
 public:
  explicit Splitter(Unit& unit)
      : unit_(unit), module_(*unit.ir), types_(unit.target().HasPhysicalPointers()) {}

  Outcome Run() {
    if (unit_.target().HasPhysicalPointers() && WouldMoveBytes()) return Outcome::kUnchanged;
    const bool has_bytes = unit_.language == Language::kIr && !unit_.target().HasPhysicalPointers();
    if (has_bytes && !TypeAccesses()) return Outcome::kFailed;
    bool changed = SplitDeclared();
    for (llvm::GlobalVariable& global : module_.globals()) changed |= SplitGlobal(global);
    for (llvm::Function& function : llvm::make_early_inc_range(module_)) {
      if (function.isIntrinsic() || !OperationName(&function).empty()) continue;
      const std::vector<Change> changes = FindChanges(function);
      changed |= !changes.empty() || types_.Changes(function.getFunctionType());
      if (!SplitBody(SplitSignature(function), changes)) return Outcome::kFailed;
    }
    for (llvm::Function& function : llvm::make_early_inc_range(module_)) {
      if (function.use_empty() && types_.Changes(function.getFunctionType())) {
        function.eraseFromParent();
      }
    }
    return ChangedIf(changed);
  }

 private:
  // An array has less padding than the vector, so what goes by bytes must find its members first.
  bool TypeAccesses() {
    layout::SplitTypes types(/*is_kernel=*/false);
    const auto moves = [&](Value* pointer) {
      llvm::Type* type = pointer->getType()->isPointerTy() ? PointeeOf(RootOf(pointer)) : nullptr;
      return type != nullptr && type->isAggregateType() && types.Changes(type);
    };
    const auto goes_by_bytes = [&](Instruction& access) {
      const std::optional<MemoryOperand> memory = MemoryOperandOf(access);
      if (!memory) {
        return llvm::isa<llvm::MemIntrinsic>(access) &&
               llvm::any_of(access.operand_values(), moves);
      }
      return moves(*memory->pointer) && PathOf(*memory->pointer, memory->type).type == nullptr;
    };
    std::vector<Instruction*> accesses;
    for (llvm::Function& function : module_) {
      for (Instruction& access : InstructionsOf(function)) {
        if (goes_by_bytes(access)) accesses.push_back(&access);
      }
    }
    for (Instruction* access : accesses) {
      if (RetypeAccess(*access, PointeeOf, Choosing::kByBranches)) continue;
      unit_.Error(*access, "cannot tell which components of a long vector this reaches");
      return false;
    }
    return true;
  }

  // In a kernel's memory an array has neither the stride nor the alignment of a vector. Where those
  // count, the vectors are left for `select-instructions` to refuse.
  bool WouldMoveBytes() {
    const auto holds_one = [&](llvm::Type* type) {
      return type->isAggregateType() && types_.Changes(type);
    };
    const auto counts = [&](Instruction& it) {
      if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&it))
        return types_.Changes(step->getSourceElementType());
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&it)) {
        return variable->isArrayAllocation() ? types_.Changes(variable->getAllocatedType())
                                             : holds_one(variable->getAllocatedType());
      }
      return llvm::isa<llvm::LoadInst, llvm::StoreInst>(it) &&
             holds_one(llvm::getLoadStoreType(&it));
    };
    return llvm::any_of(module_.globals(),
                        [&](llvm::GlobalVariable& it) { return holds_one(it.getValueType()); }) ||
           llvm::any_of(module_, [&](llvm::Function& it) {
             return llvm::any_of(InstructionsOf(it), counts);
           });
  }

  // A handle's type is named after its object, so it changes with the object's element.
  bool SplitDeclared() {
    const auto handle_of = [](const llvm::GlobalVariable& global) -> llvm::Type* {
      const std::optional<Declaration> declaration = Declaration::Of(global);
      if (!declaration) return nullptr;
      const DeclaredType type = declaration->type().Innermost();
      return type.Is(DeclaredType::Kind::kObject) ? type.ValueType() : nullptr;
    };
    const auto before = llvm::to_vector(llvm::map_range(module_.globals(), handle_of));
    if (!SplitDeclarations().Run(module_)) return false;
    for (const auto [global, handle] : llvm::zip_equal(module_.globals(), before)) {
      if (handle != nullptr) types_.Replace(handle, handle_of(global));
    }
    return true;
  }

  bool Changes(Value* value) {
    const auto* step = llvm::dyn_cast<llvm::GEPOperator>(value);
    return types_.Changes(value->getType()) ||
           (step != nullptr && llvm::isa<llvm::Constant>(step) &&
            (types_.Changes(step->getSourceElementType()) || Changes(step->getOperand(0))));
  }

  bool Changes(Instruction& instruction) {
    llvm::Type* own = instruction.getType();
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      own = variable->getAllocatedType();
    } else if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
      own = step->getSourceElementType();
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      own = call->getFunctionType();
    }
    return types_.Changes(own) ||
           llvm::any_of(instruction.operand_values(), [&](Value* it) { return Changes(it); });
  }

  llvm::Constant* SplitConstant(llvm::Constant* constant) {
    if (!Changes(constant)) return constant;
    if (auto* step = llvm::dyn_cast<llvm::GEPOperator>(constant)) {
      return llvm::ConstantExpr::getGetElementPtr(
          types_.Of(step->getSourceElementType()),
          SplitConstant(llvm::cast<llvm::Constant>(step->getPointerOperand())),
          llvm::SmallVector<Value*, 4>(step->indices()));
    }
    llvm::Type* type = types_.Of(constant->getType());
    if (constant->isNullValue()) return llvm::Constant::getNullValue(type);
    if (llvm::isa<llvm::PoisonValue>(constant)) return llvm::PoisonValue::get(type);
    if (llvm::isa<llvm::UndefValue, llvm::ConstantExpr>(constant))
      return llvm::UndefValue::get(type);
    llvm::SmallVector<llvm::Constant*, 16> parts;
    for (unsigned i = 0; i < PartCount(type); ++i) {
      parts.push_back(SplitConstant(constant->getAggregateElement(i)));
    }
    return type->isArrayTy() ? llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), parts)
                             : llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), parts);
  }

  bool SplitGlobal(llvm::GlobalVariable& global) {
    if (!types_.Changes(global.getValueType())) return false;
    if (global.hasInitializer()) {
      global.replaceInitializer(SplitConstant(global.getInitializer()));
    } else {
      global.replaceInitializer(llvm::PoisonValue::get(types_.Of(global.getValueType())));
      global.setInitializer(nullptr);
    }
    return true;
  }

  // Less those of the parameters and the result that are for vectors alone.
  static llvm::AttributeList Fitted(llvm::AttributeList attributes, llvm::FunctionType* type) {
    llvm::LLVMContext& context = type->getContext();
    for (const auto [i, parameter] : llvm::enumerate(type->params())) {
      attributes = attributes.removeParamAttributes(
          context, i,
          llvm::AttributeFuncs::typeIncompatible(parameter, attributes.getParamAttrs(i)));
    }
    return attributes.removeRetAttributes(
        context,
        llvm::AttributeFuncs::typeIncompatible(type->getReturnType(), attributes.getRetAttrs()));
  }

  // Gives the function that takes its place.
  llvm::Function& SplitSignature(llvm::Function& function) {
    if (!types_.Changes(function.getFunctionType())) return function;
    auto* type = llvm::cast<llvm::FunctionType>(types_.Of(function.getFunctionType()));
    auto* split = llvm::Function::Create(type, function.getLinkage(), function.getAddressSpace());
    module_.getFunctionList().insert(function.getIterator(), split);
    split->copyAttributesFrom(&function);
    split->setAttributes(Fitted(function.getAttributes(), type));
    split->copyMetadata(&function, 0);
    split->takeName(&function);
    split->splice(split->end(), &function);
    for (const auto [old, fresh] : llvm::zip_equal(function.args(), split->args())) {
      old.mutateType(fresh.getType());
      old.replaceAllUsesWith(&fresh);
    }
    function.replaceAllUsesWith(split);
    function.eraseFromParent();
    return *split;
  }

  void Retype(Instruction& instruction) {
    for (llvm::Use& operand : instruction.operands()) {
      if (auto* constant = llvm::dyn_cast<llvm::Constant>(operand)) {
        operand.set(SplitConstant(constant));
      }
    }
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      variable->setAllocatedType(types_.Of(variable->getAllocatedType()));
    } else if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
      step->setSourceElementType(types_.Of(step->getSourceElementType()));
      step->setResultElementType(types_.Of(step->getResultElementType()));
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      auto* type = llvm::cast<llvm::FunctionType>(types_.Of(call->getFunctionType()));
      const IrOp operation = OperationOf(call).id;
      call->mutateFunctionType(type);
      call->setAttributes(Fitted(call->getAttributes(), type));
      if (operation != IrOp::kNone) {
        call->setCalledFunction(DeclareOperation(module_, operation, type->getReturnType()));
      }
    }
    instruction.mutateType(types_.Of(instruction.getType()));
  }

  // With definitions before their uses.
  std::vector<Change> FindChanges(llvm::Function& function) {
    const auto changes = [&](Instruction& it) { return Changes(it); };
    if (llvm::none_of(InstructionsOf(function), changes)) return {};
    RemoveUnreachableBlocks(function);
    const auto is_long = [&](const Value* value) { return types_.Splits(value->getType()); };
    std::vector<Change> found;
    for (llvm::BasicBlock* block : ReversePostOrder(BlockSearch(function))) {
      for (Instruction& it : llvm::make_filter_range(*block, changes)) {
        // Inline SPIR-V has no row, and means its types as they are written.
        const bool is_inline = !OperationName(&it).empty() && OperationOf(&it).id == IrOp::kNone;
        const bool has_long =
            is_inline || is_long(&it) || llvm::any_of(it.operand_values(), is_long);
        found.push_back({&it, has_long && !OnlyMoves(it)});
      }
    }
    return found;
  }

  bool SplitBody(llvm::Function& function, llvm::ArrayRef<Change> changes) {
    if (changes.empty()) return true;
    Components components(function.getContext(), types_);
    for (const auto [instruction, computes] : changes) {
      if (!computes) {
        Retype(*instruction);
      } else if (!components.Split(*instruction)) {
        unit_.Error(*instruction,
                    unit_.target().HasPhysicalPointers()
                        ? "this takes a vector as a whole, and SPIR-V has none of its length"
                        : "this takes a vector of more than 4 components as a whole, which needs "
                          "-fspv-extension=SPV_EXT_long_vector");
        return false;
      }
    }
    components.Finish();
    for (Instruction& instruction : InstructionsOf(function)) SplitDebugValues(instruction);
    RemoveUnusedValues(function);
    return true;
  }

  void SplitDebugValues(Instruction& instruction) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      if (record.getNumVariableLocationOps() != 1) continue;
      auto* constant = llvm::dyn_cast_if_present<llvm::Constant>(record.getVariableLocationOp(0));
      if (constant != nullptr) record.replaceVariableLocationOp(0U, SplitConstant(constant));
    }
  }

  Unit& unit_;
  llvm::Module& module_;
  layout::SplitTypes types_;
};

// HLSL has no long vectors before shader model 6.9.
bool Applies(const Unit& unit) {
  if (unit.target().HasPhysicalPointers()) return true;
  return (unit.language == Language::kIr || unit.options.shader_model_minor >= 9) &&
         !layout::KeepsLongVectors(unit.options);
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  return Applies(unit) ? Splitter(unit).Run() : Outcome::kUnchanged;
}

}  // namespace
}  // namespace weft::split_long_vectors

namespace weft::passes {

const Pass& SplitLongVectors() {
  static constexpr Pass kPass = {
      .name = "split-long-vectors",
      .summary =
          "Keep vectors that are too long for the target as arrays, and compute them as scalars",
      .invalidates = {Property::kStructured},
      .applies = split_long_vectors::Applies,
      .run = split_long_vectors::Run,
  };
  return kPass;
}

}  // namespace weft::passes
