#include "passes/lower_stage_io/mesh.h"

#include <map>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/ports.h"

namespace weft::lower_stage_io {
namespace {

using Kind = DeclaredType::Kind;
using spv::StorageClass;

// As much as a declaration can say of a type whose source is unknown.
DeclaredType DeclaredTypeOf(llvm::Type* type) {
  llvm::LLVMContext& context = type->getContext();
  if (type->isStructTy()) {
    llvm::SmallVector<Declaration, 8> fields;
    for (llvm::Type* member : type->subtypes()) {
      fields.push_back(Declaration::Get("", DeclaredTypeOf(member), Attributes::Get(context)));
    }
    return DeclaredType::Struct(context, "", fields);
  }
  if (type->isArrayTy() || type->isVectorTy()) {
    const auto make = type->isArrayTy() ? DeclaredType::Array : DeclaredType::Vector;
    return make(DeclaredTypeOf(PartType(type, 0)), PartCount(type));
  }
  if (type->isIntegerTy(1)) return DeclaredType::Scalar(context, Kind::kBool);
  return DeclaredType::Scalar(context, type->isIntegerTy() ? Kind::kUint : Kind::kFloat,
                              type->getScalarSizeInBits());
}

// The one variable of this name, which all the calls in an entry point share.
llvm::GlobalVariable* SharedVariable(llvm::Function& entry, Declaration declaration,
                                     StorageClass storage) {
  const std::string symbol = (entry.getName() + "." + declaration.name()).str();
  llvm::GlobalVariable* variable = entry.getParent()->getNamedGlobal(symbol);
  if (variable == nullptr) {
    variable = AddVariable(*entry.getParent(), declaration, storage);
    variable->setName(symbol);
  }
  return variable;
}

// In a library, other stages may use the same groupshared variable.
bool BelongsToTaskShaders(llvm::GlobalVariable& global) {
  return (HasStorage(global, StorageClass::Workgroup) ||
          HasStorage(global, StorageClass::TaskPayloadWorkgroupEXT)) &&
         llvm::all_of(FindAccesses(global, global.getValueType()), [](const PathAccess& access) {
           return ExecutionModelOf(*access.user->getFunction()) == spv::ExecutionModel::TaskEXT;
         });
}

// Gives the variable that the mesh shaders will see, having copied the payload there if need be.
llvm::GlobalVariable* PublishPayload(llvm::IRBuilderBase& builder, llvm::Value* payload,
                                     bool is_nvidia) {
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(payload);
  if (!is_nvidia && global != nullptr && BelongsToTaskShaders(*global)) {
    SetAttributes(*global, AttributesOf(*global)
                               .Without(Attr::kStorage)
                               .With(Attr::kStorage, {StorageClass::TaskPayloadWorkgroupEXT}));
    return global;
  }
  llvm::Type* type = PointeeOf(payload);
  if (type == nullptr) return nullptr;
  const std::optional<Declaration> source = global ? Declaration::Of(*global) : std::nullopt;
  Declaration declaration =
      Declaration::Get("payload", source ? source->type() : DeclaredTypeOf(type),
                       Attributes::Get(type->getContext()));
  if (is_nvidia) declaration = declaration.With(Attr::kPerTask);
  llvm::GlobalVariable* copy =
      SharedVariable(*builder.GetInsertBlock()->getParent(), declaration,
                     is_nvidia ? StorageClass::Output : StorageClass::TaskPayloadWorkgroupEXT);
  if (copy->getValueType() != type) return nullptr;
  builder.CreateStore(builder.CreateLoad(type, payload), copy);
  return copy;
}

void StoreTaskCount(llvm::IRBuilderBase& builder, llvm::CallInst& call) {
  llvm::LLVMContext& context = call.getContext();
  const Declaration declaration = Declaration::Get(
      "task_count", DeclaredType::Scalar(context, Kind::kUint),
      Decorated(Attributes::Get(context), spv::Decoration::BuiltIn, {spv::BuiltIn::TaskCountNV}));
  llvm::Value* area = builder.CreateMul(call.getArgOperand(0), call.getArgOperand(1));
  builder.CreateStore(builder.CreateMul(area, call.getArgOperand(2)),
                      SharedVariable(*call.getFunction(), declaration, StorageClass::Output));
}

void SynchronizeGroup(llvm::IRBuilderBase& builder, llvm::Value* token) {
  llvm::Value* group = builder.getInt32(static_cast<uint32_t>(spv::Scope::Workgroup));
  llvm::Value* semantics = builder.getInt32(static_cast<uint32_t>(
      spv::MemorySemanticsMask::AcquireRelease | spv::MemorySemanticsMask::WorkgroupMemory));
  CallOperation(builder, IrOp::kSpirvControlBarrier, builder.getVoidTy(), {group, group, semantics},
                token);
}

// The loads of an element that the invocation has written to on every way there.
// SPV_NV_mesh_shader can read its outputs, and so has none.
llvm::DenseSet<const llvm::Instruction*> FindReadsBack(llvm::ArrayRef<PathAccess> accesses) {
  using Element = std::pair<llvm::Function*, const llvm::Value*>;
  llvm::DenseMap<Element, llvm::SmallVector<const llvm::Instruction*, 4>> stores;
  llvm::SmallVector<std::pair<Element, const llvm::Instruction*>, 4> loads;
  for (const PathAccess& access : accesses) {
    if (access.path.empty()) continue;
    const Element element = {access.user->getFunction(), access.path.front()};
    if (llvm::isa<llvm::StoreInst>(access.user)) stores[element].push_back(access.user);
    if (llvm::isa<llvm::LoadInst>(access.user)) loads.emplace_back(element, access.user);
  }
  llvm::DenseSet<const llvm::Instruction*> found;
  std::map<llvm::Function*, FlowGraph> graphs;
  for (const auto& [element, load] : loads) {
    if (ExecutionModelOf(*element.first) == spv::ExecutionModel::MeshNV) continue;
    const FlowGraph& graph = graphs.try_emplace(element.first, *element.first).first->second;
    const Node reader = graph.node(load->getParent());
    const auto precedes = [&](const llvm::Instruction* store) {
      const Node writer = graph.node(store->getParent());
      if (writer == kNoNode || reader == kNoNode) return false;
      return writer == reader ? store->comesBefore(load) : graph.Dominates(writer, reader);
    };
    if (llvm::any_of(stores[element], precedes)) found.insert(load);
  }
  return found;
}

}  // namespace

bool LowerMeshOutput(Unit& unit, llvm::GlobalVariable& array, Declaration port) {
  const std::vector<PathAccess> accesses = FindAccesses(array, array.getValueType());
  // SPV_EXT_mesh_shader forbids reading an output, so an invocation that reads its own keeps a
  // copy.
  const llvm::DenseSet<const llvm::Instruction*> reads_back = FindReadsBack(accesses);
  llvm::Type* type = array.getValueType();
  llvm::Value* copy =
      reads_back.empty()
          ? nullptr
          : new llvm::GlobalVariable(*unit.ir, type, /*isConstant=*/false,
                                     llvm::GlobalValue::InternalLinkage,
                                     llvm::UndefValue::get(type), port.name() + ".written");
  for (const PathAccess& access : accesses) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(access.user);
    if (access.type == nullptr ||
        !(store != nullptr ? access.operand == 1 : llvm::isa<llvm::LoadInst>(access.user))) {
      unit.Error(*access.user, "a mesh shader's output can only be assigned");
      return false;
    }
    llvm::IRBuilder<> builder(access.user);
    const llvm::ArrayRef<llvm::Value*> path = access.path;
    if (store != nullptr && copy != nullptr) {
      builder.CreateStore(store->getValueOperand(), PartAddress(builder, type, copy, path));
    }
    if (reads_back.contains(access.user)) {
      access.user->replaceAllUsesWith(
          builder.CreateLoad(access.type, PartAddress(builder, type, copy, path)));
    } else if (store == nullptr) {
      access.user->replaceAllUsesWith(
          path.empty() ? LoadEachVertex(builder, port, access.type)
                       : LoadPort(builder, port, access.type, path.front(), path.drop_front()));
    } else if (path.empty()) {
      StoreEachVertex(builder, port, store->getValueOperand());
    } else {
      StorePort(builder, port, store->getValueOperand(), path.front(), path.drop_front());
    }
    access.user->eraseFromParent();
  }
  EraseUnusedAddresses(array);
  return true;
}

bool LowerDispatchMesh(Unit& unit, llvm::CallInst& call) {
  const std::optional<spv::ExecutionModel> model = ExecutionModelOf(*call.getFunction());
  const bool is_nvidia = model == spv::ExecutionModel::TaskNV;
  if (!is_nvidia && model != spv::ExecutionModel::TaskEXT) {
    unit.Error(call, "DispatchMesh can only be called in an amplification shader");
    return false;
  }
  llvm::IRBuilder<> builder(&call);
  SynchronizeGroup(builder, ConvergenceToken(call));
  llvm::GlobalVariable* payload = PublishPayload(builder, call.getArgOperand(3), is_nvidia);
  if (payload == nullptr) {
    unit.Error(call, "the payload of DispatchMesh must be a variable, of one type in all calls");
    return false;
  }
  if (is_nvidia) {
    StoreTaskCount(builder, call);
  } else {
    CallOperation(builder, IrOp::kSpirvEmitMeshTasksEXT, builder.getVoidTy(),
                  {call.getArgOperand(0), call.getArgOperand(1), call.getArgOperand(2), payload});
  }
  call.eraseFromParent();
  return true;
}

}  // namespace weft::lower_stage_io
