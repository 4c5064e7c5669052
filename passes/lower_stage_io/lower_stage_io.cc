// Some of a stage's inputs and outputs are reached from deep inside the user's functions. Once
// those are inlined, it is plain which variables each operation means.
//
//   stream.Append(v);          =>  Position = v.position; out.var.UV = v.uv; OpEmitVertex
//   vertices[i].uv.x = u;      =>  out.var.UV[i].x = u;
//   EvaluateAttributeCentroid(input.uv)  =>  InterpolateAtCentroid(&in.var.UV)
//
// When it is done, no `port` global is left, nor any operation on streams, on nodes, on
// interpolation or to dispatch meshes.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/lower_stage_io/interpolation.h"
#include "passes/lower_stage_io/mesh.h"
#include "passes/lower_stage_io/nodes.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/ports.h"
#include "pipeline/ir/walk.h"

namespace weft::lower_stage_io {
namespace {

std::optional<Declaration> PortOf(const llvm::GlobalVariable& global) {
  const std::optional<Declaration> declaration = Declaration::Of(global);
  if (!declaration || !declaration->attributes().Has(Attr::kPort) ||
      declaration->parameters().empty()) {
    return std::nullopt;
  }
  return declaration->parameters().front();
}

bool IsStageOperation(const llvm::Function& function) {
  const OperationRow& row = OperationOf(&function);
  return row.Has(OperationRow::kReadsInput) || IsNodeOperation(row.id) ||
         llvm::is_contained({IrOp::kStreamAppend, IrOp::kStreamRestart, IrOp::kDispatchMesh},
                            row.id);
}

// In the order of the code, which decides the order of the variables that they add.
llvm::SmallVector<llvm::CallInst*, 8> FindCalls(llvm::Module& module) {
  llvm::SmallPtrSet<const llvm::Value*, 4> operations;
  for (const llvm::Function& function : module) {
    if (IsStageOperation(function)) operations.insert(&function);
  }
  llvm::SmallVector<llvm::CallInst*, 8> calls;
  if (operations.empty()) return calls;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && operations.contains(call->getCalledOperand())) calls.push_back(call);
    }
  }
  return calls;
}

bool LowerStreamCall(Unit& unit, llvm::CallInst& call) {
  const std::optional<DirectHandle> stream = AsDirectHandle(call.getArgOperand(0));
  const std::optional<Declaration> port = stream ? PortOf(*stream->resource) : std::nullopt;
  if (!port) {
    unit.Error(call, "this stream is not known to be one of the geometry shader's parameters");
    return false;
  }
  llvm::IRBuilder<> builder(&call);
  const bool is_append = IsOperation(&call, IrOp::kStreamAppend);
  if (is_append) StorePort(builder, *port, call.getArgOperand(1));
  CallOperation(builder, is_append ? IrOp::kSpirvEmitVertex : IrOp::kSpirvEndPrimitive,
                builder.getVoidTy());
  call.eraseFromParent();
  return true;
}

bool LowerCalls(Unit& unit, llvm::ArrayRef<llvm::CallInst*> calls) {
  llvm::SmallVector<llvm::CallInst*, 8> interpolations;
  llvm::SmallVector<llvm::CallInst*, 8> of_nodes;
  for (llvm::CallInst* call : calls) {
    const OperationRow& row = OperationOf(call);
    if (row.Has(OperationRow::kReadsInput)) {
      interpolations.push_back(call);
    } else if (IsNodeOperation(row.id)) {
      of_nodes.push_back(call);
    } else if (!(row.id == IrOp::kDispatchMesh ? LowerDispatchMesh(unit, *call)
                                               : LowerStreamCall(unit, *call))) {
      return false;
    }
  }
  return LowerInterpolations(unit, interpolations) && LowerNodeCalls(unit, of_nodes);
}

void EraseHandles(llvm::GlobalVariable& port) {
  for (llvm::User* user : llvm::make_early_inc_range(port.users())) {
    if (auto* handle = llvm::dyn_cast<llvm::Instruction>(user)) {
      handle->replaceAllUsesWith(llvm::PoisonValue::get(handle->getType()));
      handle->eraseFromParent();
    }
  }
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const llvm::SmallVector<llvm::CallInst*, 8> calls = FindCalls(*unit.ir);
  if (!LowerCalls(unit, calls)) return Outcome::kFailed;
  bool changed = !calls.empty();
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(unit.ir->globals())) {
    const std::optional<Declaration> port = PortOf(global);
    if (!port) continue;
    if (IsHandleType(global.getValueType())) {
      EraseHandles(global);
    } else if (!LowerMeshOutput(unit, global, *port)) {
      return Outcome::kFailed;
    }
    if (global.use_empty()) global.eraseFromParent();
    changed = true;
  }
  return ChangedIf(changed);
}

Flaw Verify(const Unit& unit) {
  for (const llvm::GlobalVariable& global : unit.ir->globals()) {
    if (PortOf(global)) return "@" + global.getName().str() + " is a port";
  }
  return FindCall(unit, IsStageOperation);
}

bool ReliesOn(const Unit& unit, Property need) {
  if (need != Property::kDirectResources) return Verify(unit).has_value();
  return llvm::any_of(unit.ir->globals(), [](const llvm::GlobalVariable& global) {
    return PortOf(global).has_value();
  });
}

}  // namespace
}  // namespace weft::lower_stage_io

namespace weft::passes {

const Pass& LowerStageIo() {
  static constexpr Pass kPass = {
      .name = "lower-stage-io",
      .summary = "Tie streams, mesh outputs and attribute evaluation to their stage variables",
      .needs = {Property::kWrapped, Property::kInlined, Property::kPromoted,
                Property::kDirectResources},
      .provides = {Property::kStageIo},
      .invalidates = {Property::kLaidOut, Property::kFinished},
      .verify = lower_stage_io::Verify,
      .relies_on = lower_stage_io::ReliesOn,
      .run = lower_stage_io::Run,
  };
  return kPass;
}

}  // namespace weft::passes
