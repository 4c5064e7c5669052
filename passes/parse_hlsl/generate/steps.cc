#include "passes/parse_hlsl/generate/steps.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "pipeline/ir/operations.h"
#include "pipeline/spirv/steps.h"

namespace weft::hlsl {
namespace {

using spirv::StepKind;

llvm::CallInst* Step(llvm::IRBuilderBase& at, StepKind kind,
                     llvm::ArrayRef<llvm::Value*> operands = {}) {
  return CallOperation(at, "spirv.Step." + std::to_string(static_cast<int>(kind)), at.getVoidTy(),
                       operands, Effect::kWrites);
}

bool IsNumeric(const llvm::Type* type) {
  if (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) return true;
  return type->isAggregateType() && !type->isEmptyTy() && !IsHandleType(type) &&
         llvm::all_of(type->subtypes(), IsNumeric);
}

void Keep(llvm::IRBuilderBase& at, llvm::Value* value) {
  if (llvm::isa<llvm::Constant>(value)) return;
  if (IsNumeric(value->getType())) {
    Step(at, StepKind::kKeep, value);
  } else if (value->getType()->isStructTy() && !IsHandleType(value->getType())) {
    for (unsigned i = 0; i < value->getType()->getStructNumElements(); ++i) {
      Keep(at, at.CreateExtractValue(value, i));
    }
  }
}

// The vector that an address is a component of, or null.
llvm::Value* LoadVectorAround(llvm::IRBuilderBase& at, llvm::Value* address) {
  auto* step = llvm::dyn_cast<llvm::GEPOperator>(address);
  if (step == nullptr || step->getNumIndices() < 2) return nullptr;
  const llvm::SmallVector<llvm::Value*, 4> outer(step->idx_begin(), step->idx_end() - 1);
  llvm::Type* type = llvm::GetElementPtrInst::getIndexedType(step->getSourceElementType(), outer);
  if (!type->isVectorTy()) return nullptr;
  llvm::Value* base = step->getPointerOperand();
  return at.CreateLoad(
      type, outer.size() == 1 ? base : at.CreateGEP(step->getSourceElementType(), base, outer));
}

// The same address with 0 for each index that is not constant.
llvm::Value* FirstElement(llvm::IRBuilderBase& at, llvm::Value* address) {
  auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  if (step == nullptr) return address;
  llvm::Value* base = FirstElement(at, step->getPointerOperand());
  if (base == step->getPointerOperand() && step->hasAllConstantIndices()) return address;
  llvm::SmallVector<llvm::Value*, 4> indices;
  for (llvm::Value* index : step->indices()) {
    indices.push_back(llvm::isa<llvm::Constant>(index) ? index : at.getInt32(0));
  }
  return at.CreateGEP(step->getSourceElementType(), base, indices);
}

const llvm::Value* VariableOf(const llvm::Value* address) {
  while (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(address)) {
    address = step->getPointerOperand();
  }
  return address;
}

// Memory that threads share is not promoted, and a load of it could be a race of its own.
bool IsOwnMemory(const llvm::Value* variable) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(variable);
  if (global == nullptr) return llvm::isa<llvm::AllocaInst, llvm::Argument>(variable);
  return global->hasLocalLinkage() && global->getAddressSpace() == 0 && !Declaration::Of(*global);
}

bool IsMeshShader(const Function* function) {
  const Annotation* stage = Find(function->annotations, Attr::kShader);
  return stage != nullptr &&
         stage->arguments[0]->text->text.equals_insensitive(RowOf(Stage::kMesh).name);
}

void KeepStored(llvm::IRBuilderBase& at, llvm::StoreInst& store, bool may_load) {
  at.SetInsertPoint(store.getParent(), std::next(store.getIterator()));
  at.SetCurrentDebugLocation(store.getDebugLoc());
  if (!may_load) return Keep(at, store.getValueOperand());
  // A debugger is told of a whole vector when one of its components is set.
  llvm::Value* vector = LoadVectorAround(at, store.getPointerOperand());
  Keep(at, vector != nullptr ? vector : store.getValueOperand());
  // An array that is indexed at run time stays only if something reads it.
  llvm::Value* first = FirstElement(at, store.getPointerOperand());
  if (first != store.getPointerOperand() && IsNumeric(store.getAccessType())) {
    Keep(at, at.CreateLoad(store.getAccessType(), first));
  }
}

}  // namespace

void MarkStatement(Builder& b, Position position) {
  if (!b.program.options.debug.steps || !b.is_reachable()) return;
  b.MoveTo(position);
  Step(b.ir(), StepKind::kStatement);
}

void MarkResume(Builder& b) {
  if (b.program.options.debug.steps) Step(b.ir(), StepKind::kResume);
}

void KeepValues(const Program& program, llvm::Module& module) {
  // Those are passed by address, and cannot be read.
  const bool has_mesh_outputs = llvm::any_of(program.entry_points, IsMeshShader);
  llvm::SmallVector<llvm::Instruction*, 0> instructions;
  for (llvm::Function& function : module) {
    llvm::append_range(instructions, llvm::make_pointer_range(llvm::instructions(function)));
  }
  llvm::IRBuilder<> at(module.getContext());
  for (llvm::Instruction* instruction : instructions) {
    llvm::SmallVector<llvm::Value*, 4> described;
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction->getDbgRecordRange())) {
      if (record.isDbgValue()) described.push_back(record.getVariableLocationOp(0));
    }
    at.SetInsertPoint(instruction);
    for (llvm::Value* value : described) Keep(at, value);

    auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction);
    if (store == nullptr) continue;
    const llvm::Value* variable = VariableOf(store->getPointerOperand());
    if (!IsOwnMemory(variable)) continue;
    KeepStored(at, *store, !has_mesh_outputs || !llvm::isa<llvm::Argument>(variable));
  }
}

}  // namespace weft::hlsl
