// Some intrinsics depend on what only inlining, unrolling and buffer layout reveal: whether an
// operand is a constant, where a pointer leads, which stage a function is in. They are expanded
// early in their general form, and this pass settles them.
//
//   OpImageGather(t, s, uv, 0, Offset, <1, 2>)      OpImageGather(t, s, uv, 0, ConstOffset, <1, 2>)
//   OpAtomicIAdd(@groupshared, Device, 0, 1)    =>  OpAtomicIAdd(@groupshared, Workgroup, 0, 1)
//   hlsl.stride(buffer)                             24
//
// When it is done, no `hlsl.immediate`, `stride`, `wide_buffer` or `interlock` is left, nor any
// copy of a ray query, nor a hit object as a value.

#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "passes/finish_intrinsics/entry_effects.h"
#include "passes/finish_intrinsics/hit_objects.h"
#include "passes/finish_intrinsics/ray_queries.h"
#include "pipeline/analysis/leaves.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"

namespace weft::finish_intrinsics {
namespace {

using llvm::CallInst;
using llvm::Value;
using Mask = spv::ImageOperandsMask;
using Model = spv::ExecutionModel;

struct State {
  explicit State(Unit& unit) : unit(unit) {}

  Unit& unit;
  bool has_interlocks = false;
  llvm::SmallVector<CallInst*> exits;
  llvm::SmallVector<CallInst*> hit_operations;  // of the current function
  // Those with a warning. Inlining and unrolling make many calls of one.
  std::set<std::tuple<std::string, unsigned, unsigned>> far_offsets;
  llvm::DenseMap<llvm::GlobalVariable*, llvm::GlobalVariable*> wide_views;
};

Outcome Replace(CallInst& call, Value* value) {
  call.replaceAllUsesWith(value);
  call.eraseFromParent();
  return Outcome::kChanged;
}

llvm::ConstantInt* Word(const CallInst& call, auto value) {
  return llvm::ConstantInt::get(llvm::Type::getInt32Ty(call.getContext()),
                                static_cast<uint32_t>(value));
}

// An undefined part would make it something other than a constant instruction.
bool IsDefinite(const Value* value) {
  if (const auto* whole = llvm::dyn_cast<llvm::ConstantAggregate>(value)) {
    return llvm::all_of(whole->operands(), [](const Value* part) { return IsDefinite(part); });
  }
  return llvm::isa<llvm::ConstantData>(value) && !llvm::isa<llvm::UndefValue>(value);
}

Outcome FinishImmediate(State& state, CallInst& call) {
  auto* operand = llvm::dyn_cast<llvm::Constant>(call.getArgOperand(0));
  Value* value = operand ? FoldOperation(IrOp::kImmediate, call.getType(), operand) : nullptr;
  if (value != nullptr || call.use_empty()) {
    return Replace(call, value != nullptr ? value : llvm::PoisonValue::get(call.getType()));
  }
  return state.unit.Error(call, "the offset of a texture sample must be a constant");
}

// The constant offset or offsets among the image operands of a call that gives texels, or null.
llvm::Constant* ConstantOffsetOf(CallInst& call) {
  const OperationRow& row = OperationOf(&call);
  unsigned index = row.Has(OperationRow::kSamples) ? 3 : 2;
  // A gather's component or a depth to compare with comes before the mask.
  if (index < call.arg_size() && (row.Has(OperationRow::kGathers) ||
                                  call.getArgOperand(index)->getType()->isFloatingPointTy())) {
    ++index;
  }
  auto* mask = index < call.arg_size()
                   ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(index))
                   : nullptr;
  const auto has = [&](Mask bits) {
    return mask != nullptr && (mask->getLimitedValue() & static_cast<uint32_t>(bits)) != 0;
  };
  index += 1 + (has(Mask::Bias | Mask::Lod) ? 1 : 0) + (has(Mask::Grad) ? 2 : 0);
  if (!has(Mask::ConstOffset | Mask::ConstOffsets) || index >= call.arg_size()) return nullptr;
  return llvm::dyn_cast<llvm::Constant>(call.getArgOperand(index));
}

bool FitsBits(const llvm::Constant& offset, unsigned bits) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&offset)) {
    return number->getValue().isSignedIntN(bits);
  }
  for (unsigned i = 0; const llvm::Constant* part = offset.getAggregateElement(i); ++i) {
    if (!FitsBits(*part, bits)) return false;
  }
  return true;
}

// Direct3D has this many bits for an offset, and a Vulkan device need not take more.
Outcome CheckOffset(State& state, CallInst& call) {
  const unsigned bits = OperationOf(&call).Has(OperationRow::kGathers) ? 6 : 4;
  const llvm::Constant* offset = ConstantOffsetOf(call);
  if (offset == nullptr || FitsBits(*offset, bits)) return Outcome::kUnchanged;
  const Location location = LocationOf(call);
  if (state.far_offsets.emplace(location.file, location.line, location.column).second) {
    state.unit.Warning(location, "direct3d-limits",
                       "a device need not take an offset outside " +
                           llvm::Twine(llvm::minIntN(bits)) + " to " +
                           llvm::Twine(llvm::maxIntN(bits)));
  }
  return Outcome::kUnchanged;
}

// Four offsets must be constants. Otherwise each texel comes from a gather of its own.
Outcome SplitGather(CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  const bool is_sparse = call.getType()->isStructTy();
  llvm::SmallVector<Value*, 6> operands(call.args());
  operands[4] = Word(call, Mask::Offset);
  Value* texels = nullptr;
  Value* result = nullptr;
  for (unsigned i = 0; i < 4; ++i) {
    operands[5] = builder.CreateExtractValue(call.getArgOperand(5), i);
    result = builder.CreateCall(call.getCalledFunction(), operands);
    Value* gathered = is_sparse ? builder.CreateExtractValue(result, 1) : result;
    texels =
        i == 0 ? gathered
               : builder.CreateInsertElement(texels, builder.CreateExtractElement(gathered, i), i);
  }
  return Replace(call, is_sparse ? builder.CreateInsertValue(result, texels, 1) : texels);
}

bool NeedsSplit(const CallInst& call) {
  llvm::Type* offsets = call.getArgOperand(5)->getType();
  llvm::Type* texels = call.getType()->getNumContainedTypes() == 2
                           ? call.getType()->getContainedType(1)
                           : call.getType();
  return !IsDefinite(call.getArgOperand(5)) &&
         call.getArgOperand(4) == Word(call, Mask::ConstOffsets) && texels->isVectorTy() &&
         offsets->isArrayTy() && offsets->getArrayNumElements() == 4;
}

Outcome FinishGather(State& state, CallInst& call) {
  if (NeedsSplit(call)) return SplitGather(call);
  const bool is_constant = IsDefinite(call.getArgOperand(5));
  const bool became_constant = is_constant && call.getArgOperand(4) == Word(call, Mask::Offset);
  if (became_constant) call.setArgOperand(4, Word(call, Mask::ConstOffset));
  CheckOffset(state, call);
  return ChangedIf(became_constant);
}

bool IsOnOwnVariable(const CallInst& call) {
  const Value* root = RootOf(call.getArgOperand(0));
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  return llvm::isa<llvm::AllocaInst>(root) ||
         (global != nullptr && global->getAddressSpace() == 0 &&
          !AttributesOf(*global).Has(Attr::kStorage));
}

Outcome FinishAtomic(State& state, CallInst& call) {
  Value* root = RootOf(call.getArgOperand(0));
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global != nullptr && (global->getAddressSpace() == kGroupSharedSpace ||
                            HasStorage(*global, spv::StorageClass::Workgroup) ||
                            HasStorage(*global, spv::StorageClass::TaskPayloadWorkgroupEXT))) {
    Value* scope = Word(call, spv::Scope::Workgroup);
    const bool changes = call.getArgOperand(1) != scope;
    call.setArgOperand(1, scope);
    return ChangedIf(changes);
  }
  if (IsOperation(root, IrOp::kNodeRecords) ||
      IsOperation(root, IrOp::kSpirvAllocateNodePayloadsAMDX) ||
      (global != nullptr && HasStorage(*global, spv::StorageClass::NodePayloadAMDX))) {
    return state.unit.Error(call, "SPIR-V has no atomic operations on the records of a node");
  }
  if (IsOnOwnVariable(call)) {
    return state.unit.Error(call,
                            "an atomic operation needs groupshared memory or a writable resource, "
                            "not a local or static variable");
  }
  return Outcome::kUnchanged;
}

bool HasVaryingLane(const CallInst& call) {
  const Value* index = call.getArgOperand(2);
  return !IsDefinite(index) && index->getType()->isIntegerTy(32);
}

// A quad broadcast needs a constant index, or from SPIR-V 1.5 one that all lanes share. A shuffle
// takes any, but need not see helper lanes. So all four are read, and the index chooses.
Outcome FinishQuadRead(State& /*state*/, CallInst& call) {
  if (!HasVaryingLane(call)) return Outcome::kUnchanged;
  Value* index = call.getArgOperand(2);
  llvm::IRBuilder<> builder(&call);
  Value* chosen = nullptr;
  for (unsigned lane = 0; lane < 4; ++lane) {
    llvm::Instruction* read = builder.Insert(call.clone());
    read->setOperand(2, Word(call, lane));
    chosen = lane == 0 ? read
                       : builder.CreateSelect(builder.CreateICmpEQ(index, Word(call, lane)), read,
                                              chosen);
  }
  return Replace(call, chosen);
}

bool MayBeIn(const CallInst& call, std::initializer_list<Model> models) {
  const std::optional<Model> model = ExecutionModelOf(*call.getFunction());
  return !model || llvm::is_contained(models, *model);
}

bool IsOutsidePixelShader(const CallInst& call) { return !MayBeIn(call, {Model::Fragment}); }

bool LacksQuad(const CallInst& call) {
  return !MayBeIn(call, {Model::Fragment, Model::GLCompute, Model::MeshEXT, Model::TaskEXT});
}

Outcome FinishHelperLane(State& /*state*/, CallInst& call) {
  if (!IsOutsidePixelShader(call)) return Outcome::kUnchanged;
  return Replace(call, llvm::Constant::getNullValue(call.getType()));
}

Outcome CheckDiscard(State& state, CallInst& call) {
  if (!IsOutsidePixelShader(call)) return Outcome::kUnchanged;
  return state.unit.Error(call, "only a pixel shader can discard or clip");
}

Outcome CheckDerivative(State& state, CallInst& call) {
  if (OperationOf(&call).Has(OperationRow::kGivesTexels)) CheckOffset(state, call);
  if (!LacksQuad(call)) return Outcome::kUnchanged;
  return state.unit.Error(
      call,
      "this needs derivatives, which only pixel, compute, mesh and amplification shaders have; to "
      "sample elsewhere, give a level or gradients");
}

// The array in the block of a structured or byte-address buffer.
std::optional<DeclaredType> ContentsOf(const std::optional<DirectHandle>& handle) {
  const std::optional<Declaration> buffer =
      handle ? Declaration::Of(*handle->resource) : std::nullopt;
  if (!buffer) return std::nullopt;
  const DeclaredType block = buffer->type().Innermost();
  if (!block.Is(DeclaredType::Kind::kStruct) || block.count() != 1) return std::nullopt;
  const DeclaredType contents = block.field(0).type();
  return contents.Is(DeclaredType::Kind::kArray) ? std::optional(contents) : std::nullopt;
}

Outcome IsNoBuffer(State& state, CallInst& call) {
  return state.unit.Error(call, "this needs a structured or byte-address buffer");
}

Outcome FinishStride(State& state, CallInst& call) {
  const std::optional<DeclaredType> contents = ContentsOf(AsDirectHandle(call.getArgOperand(0)));
  const std::optional<Attribute> stride =
      contents ? FindDecoration(contents->attributes(), spv::Decoration::ArrayStride)
               : std::nullopt;
  if (!stride || !call.getType()->isIntegerTy(32)) return IsNoBuffer(state, call);
  return Replace(call, Word(call, stride->Int(1).value_or(0)));
}

// Memory keeps its types, so 64-bit words need a second variable with the same binding.
llvm::GlobalVariable* AddWideView(llvm::GlobalVariable& buffer) {
  llvm::LLVMContext& context = buffer.getContext();
  if (!FindDecoration(AttributesOf(buffer), spv::Decoration::Aliased)) {
    Decorate(buffer, spv::Decoration::Aliased);
  }
  const Declaration narrow = *Declaration::Of(buffer);
  const DeclaredType words =
      DeclaredType::Array(DeclaredType::Scalar(context, DeclaredType::Kind::kUint, 64), 0)
          .WithAttributes(Decorated(Attributes::Get(context), spv::Decoration::ArrayStride, {8}));
  DeclaredType type = narrow.type().Innermost();
  type = type.WithFields(type.field(0).WithType(words));
  if (narrow.type().Is(DeclaredType::Kind::kArray)) type = narrow.type().WithElement(type);
  return AddDeclaredGlobal(*buffer.getParent(), narrow.WithType(type), buffer.getValueType());
}

Outcome FinishWideBuffer(State& state, CallInst& call) {
  const std::optional<DirectHandle> handle = AsDirectHandle(call.getArgOperand(0));
  if (!ContentsOf(handle)) return IsNoBuffer(state, call);
  llvm::GlobalVariable*& view = state.wide_views[handle->resource];
  if (view == nullptr) view = AddWideView(*handle->resource);
  llvm::IRBuilder<> builder(&call);
  llvm::Instruction* wide = builder.Insert(llvm::cast<CallInst>(call.getArgOperand(0))->clone());
  wide->setOperand(0, view);
  return Replace(call, CallOperation(builder, IrOp::kBuffer, call.getType(), wide));
}

Outcome FinishExecutionMode(State& state, CallInst& call) {
  return MoveExecutionMode(state.unit, call) ? Outcome::kChanged : Outcome::kFailed;
}

Outcome NoteInterlock(State& state, CallInst& /*call*/) {
  state.has_interlocks = true;
  return Outcome::kChanged;
}

Outcome NoteHitOperation(State& state, CallInst& call) {
  state.hit_operations.push_back(&call);
  return Outcome::kChanged;
}

Outcome NoteExit(State& state, CallInst& call) {
  state.exits.push_back(&call);
  return Outcome::kChanged;
}

Outcome FinishKill(State& state, CallInst& call) {
  return std::max(CheckDiscard(state, call), NoteExit(state, call));
}

// OpKill and its kin end their blocks, so what only they lead to goes.
void EndBlocksAt(llvm::ArrayRef<CallInst*> exits) {
  llvm::SmallMapVector<llvm::Function*, llvm::SmallVector<CallInst*>, 2> functions;
  for (CallInst* exit : exits) functions[exit->getFunction()].push_back(exit);
  for (const auto& [function, own] : functions) HoldInIteration(own);
  for (CallInst* exit : exits) {
    llvm::BasicBlock& block = *exit->getParent();
    block.splitBasicBlock(exit->getNextNode());
    KeepOnlyEdge(block, nullptr);
  }
  for (const auto& [function, own] : functions) TidyBlocks(*function);
}

bool Always(const CallInst& /*call*/) { return true; }

bool GoesOn(const CallInst& call) { return !llvm::isa<llvm::UnreachableInst>(call.getNextNode()); }

// For the operation, or for all with the trait.
struct Rule {
  IrOp operation;
  uint16_t trait;
  unsigned operands;  // at least
  Outcome (*finish)(State& state, CallInst& call);
  // Whether the call would be wrong if it stayed as it is.
  bool (*is_due)(const CallInst& call);
  Properties needs = {};
};

constexpr Properties kForConstants = {Property::kInlined, Property::kPromoted, Property::kUnrolled};
constexpr Properties kForLayout = {Property::kInlined, Property::kDirectResources,
                                   Property::kLaidOut};
constexpr Properties kForEntryPoint = {Property::kWrapped};

// The first that fits applies.
constexpr Rule kRules[] = {
    {IrOp::kImmediate, 0, 1, FinishImmediate, Always, kForConstants},
    {IrOp::kInterlock, 0, 0, NoteInterlock, Always, kForEntryPoint},
    {IrOp::kStride, 0, 1, FinishStride, Always, kForLayout},
    {IrOp::kWideBuffer, 0, 1, FinishWideBuffer, Always, kForLayout},
    {IrOp::kSpirvGroupNonUniformQuadBroadcast, 0, 3, FinishQuadRead, HasVaryingLane},
    {IrOp::kSpirvExecutionMode, 0, 1, FinishExecutionMode, Always, kForEntryPoint},
    {IrOp::kSpirvExecutionModeId, 0, 1, FinishExecutionMode, Always, kForEntryPoint},
    {IrOp::kSpirvIsHelperInvocationEXT, 0, 0, FinishHelperLane, IsOutsidePixelShader},
    {IrOp::kBuiltInHelperInvocation, 0, 0, FinishHelperLane, IsOutsidePixelShader},
    {IrOp::kSpirvKill, 0, 0, FinishKill, GoesOn},
    {IrOp::kSpirvTerminateInvocation, 0, 0, FinishKill, GoesOn},
    {IrOp::kSpirvDemoteToHelperInvocation, 0, 0, CheckDiscard, IsOutsidePixelShader},
    {IrOp::kNone, OperationRow::kGathers, 6, FinishGather, NeedsSplit},
    {IrOp::kNone, OperationRow::kAtomic, 3, FinishAtomic, IsOnOwnVariable, kForEntryPoint},
    {IrOp::kNone, OperationRow::kEndsInvocation, 0, NoteExit, GoesOn},
    {IrOp::kNone, OperationRow::kDerivative, 0, CheckDerivative, LacksQuad},
    {IrOp::kNone, OperationRow::kGivesTexels, 0, CheckOffset,
     [](const CallInst&) { return false; }},
};

constexpr Rule kHitRule = {IrOp::kNone, 0, 0, NoteHitOperation, Always, kForConstants};

const Rule* RuleFor(const llvm::Function& function) {
  const OperationRow& row = OperationOf(&function);
  if (row.id == IrOp::kNone || function.use_empty()) return nullptr;
  if (IsHitOperation(row.id)) return &kHitRule;
  const auto* rule = llvm::find_if(kRules, [&](const Rule& candidate) {
    return candidate.operation == row.id || (!row.IsNeutral() && row.Has(candidate.trait));
  });
  return rule != std::end(kRules) ? rule : nullptr;
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  llvm::SmallDenseMap<const Value*, const Rule*> rules;
  for (const llvm::Function& function : *unit.ir) {
    if (const Rule* rule = RuleFor(function)) rules[&function] = rule;
  }
  Outcome outcome = ResolveRayQueryCopies(unit);
  if (rules.empty()) return outcome;

  State state(unit);
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(InstructionsOf(function))) {
      auto* call = llvm::dyn_cast<CallInst>(&instruction);
      const Rule* rule = call != nullptr ? rules.lookup(call->getCalledOperand()) : nullptr;
      if (rule == nullptr || call->arg_size() < rule->operands) continue;
      outcome = std::max(outcome, rule->finish(state, *call));
    }
    if (!LowerHitObjects(unit, std::exchange(state.hit_operations, {}))) outcome = Outcome::kFailed;
  }
  EndBlocksAt(state.exits);
  if (state.has_interlocks) PlaceInterlocks(*unit.ir);
  return outcome;
}

Flaw Verify(const Unit& unit) {
  return FindInstruction(unit, [](llvm::Instruction& instruction) {
    if (MovesRayQuery(instruction)) return true;
    const auto* call = llvm::dyn_cast<CallInst>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    const Rule* rule = callee != nullptr ? RuleFor(*callee) : nullptr;
    return rule != nullptr && call->arg_size() >= rule->operands && rule->is_due(*call);
  });
}

bool ReliesOn(const Unit& unit, Property need) {
  if (need == Property::kDispatched) return true;
  if (kForConstants.Has(need) && FindInstruction(unit, MovesRayQuery)) return true;
  return llvm::any_of(*unit.ir, [&](const llvm::Function& function) {
    const Rule* rule = RuleFor(function);
    return rule != nullptr && rule->needs.Has(need);
  });
}

}  // namespace
}  // namespace weft::finish_intrinsics

namespace weft::passes {

const Pass& FinishIntrinsics() {
  static constexpr Pass kPass = {
      .name = "finish-intrinsics",
      .summary = "Settle the intrinsics that depend on constants, layout or the stage",
      .needs = {Property::kDispatched, Property::kWrapped, Property::kInlined, Property::kPromoted,
                Property::kUnrolled, Property::kDirectResources, Property::kLaidOut},
      .provides = {Property::kFinished},
      .verify = finish_intrinsics::Verify,
      .relies_on = finish_intrinsics::ReliesOn,
      .run = finish_intrinsics::Run,
  };
  return kPass;
}

}  // namespace weft::passes
