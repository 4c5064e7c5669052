#include "passes/import_resources/habits.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/IR/Operator.h"
#include "passes/import_resources/handles.h"
#include "passes/import_resources/objects.h"
#include "passes/import_resources/pointer_choices.h"
#include "passes/import_resources/shapes.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft::import_resources {
namespace {

llvm::Value* WithoutCast(llvm::Value* pointer) {
  auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(pointer);
  return cast != nullptr ? cast->getPointerOperand() : pointer;
}

// The type of the value of `size` bytes at a pointer, or null. Of a choice, any side may say it.
llvm::Type* TypeOfSize(llvm::Value* pointer, uint64_t size, const llvm::DataLayout& layout) {
  if (IsChoice(pointer)) {
    pointer = WithoutCast(*Alternatives(*llvm::cast<llvm::Instruction>(pointer)).begin());
  }
  llvm::Type* pointee = PointeeOf(pointer);
  if (IsGetPointer(pointer)) {
    pointee = ContentsOf(llvm::cast<llvm::CallInst>(pointer)->getArgOperand(0)->getType());
    pointee = pointee->isArrayTy() ? pointee->getArrayElementType() : nullptr;
  }
  llvm::Type* type = LeadingTypeOfSize(pointee, size, layout);
  return type != nullptr && Declare(type, layout) ? type : nullptr;
}

bool CopyAsValue(llvm::MemTransferInst& copy) {
  const std::optional<llvm::APInt> size = copy.getLengthInBytes();
  if (!size || copy.isVolatile()) return false;
  llvm::Value* from = WithoutCast(copy.getRawSource());
  llvm::Value* to = WithoutCast(copy.getRawDest());
  llvm::Type* type = TypeOfSize(to, size->getLimitedValue(), copy.getDataLayout());
  if (type == nullptr) type = TypeOfSize(from, size->getLimitedValue(), copy.getDataLayout());
  if (type == nullptr || !MayTransferAs(type, copy)) return false;
  llvm::IRBuilder<> builder(&copy);
  builder.CreateStore(builder.CreateLoad(type, from), to);
  copy.eraseFromParent();
  return true;
}

using Constants = llvm::SmallDenseMap<std::pair<int64_t, llvm::Type*>, llvm::GlobalVariable*, 4>;

// `__spirv_SpecConstant(id, default)`.
bool LoadSpecializationConstant(llvm::CallInst& call, Constants& constants) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->getName().starts_with("_Z20__spirv_SpecConstant") ||
      call.arg_size() != 2) {
    return false;
  }
  llvm::Type* type = call.getType();
  const std::optional<int64_t> id = ConstantOperand(call, 0);
  auto* value = llvm::dyn_cast<llvm::Constant>(call.getArgOperand(1));
  const std::optional<DeclaredType> declared =
      type->isIntegerTy(1) ? DeclaredType::Scalar(call.getContext(), DeclaredType::Kind::kBool)
                           : Declare(type, call.getDataLayout());
  if (!id || value == nullptr || value->getType() != type || !declared || !declared->IsScalar()) {
    return false;
  }
  llvm::GlobalVariable*& global = constants[{*id, type}];
  if (global == nullptr) {
    const Attributes attributes =
        Attributes::Get(call.getContext()).With(Attr::kVkConstantId, {*id});
    global = AddDeclaredGlobal(
        *call.getModule(),
        Declaration::Get("constant" + std::to_string(*id), *declared, attributes), type);
    global->setInitializer(value);
    global->setExternallyInitialized(true);
  }
  call.replaceAllUsesWith(llvm::IRBuilder<>(&call).CreateLoad(type, global));
  call.eraseFromParent();
  return true;
}

// The one wave function that has no intrinsic.
bool AskForLane(llvm::CallInst& call) {
  if (call.getCalledOperand()->getName() != "__hlsl_wave_get_lane_index") return false;
  llvm::IRBuilder<> builder(&call);
  call.replaceAllUsesWith(
      CallOperation(builder, IrOp::kWaveLaneIndex, call.getType(), {}, ConvergenceToken(call)));
  call.eraseFromParent();
  return true;
}

bool IsNote(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr &&
         llvm::is_contained({llvm::Intrinsic::experimental_noalias_scope_decl,
                             llvm::Intrinsic::invariant_start, llvm::Intrinsic::invariant_end},
                            call->getIntrinsicID());
}

bool Respell(llvm::Instruction& instruction, Constants& constants) {
  if (IsNote(instruction)) {
    if (!instruction.use_empty())
      instruction.replaceAllUsesWith(llvm::PoisonValue::get(instruction.getType()));
    instruction.eraseFromParent();
    return true;
  }
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) return CopyAsValue(*copy);
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && (LoadSpecializationConstant(*call, constants) || AskForLane(*call));
}

}  // namespace

bool DropHabits(llvm::Module& module) {
  bool changed = false;
  Constants constants;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(InstructionsOf(function))) {
      changed |= Respell(instruction, constants);
    }
  }
  return changed;
}

}  // namespace weft::import_resources
