#include "passes/lower_stage_io/mesh.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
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

}  // namespace

bool LowerMeshOutput(Unit& unit, llvm::GlobalVariable& array, Declaration port) {
  for (const PathAccess& access : FindAccesses(array, array.getValueType())) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(access.user);
    if (access.type == nullptr ||
        !(store != nullptr ? access.operand == 1 : llvm::isa<llvm::LoadInst>(access.user))) {
      unit.Error(*access.user, "a mesh shader's output can only be assigned");
      return false;
    }
    llvm::IRBuilder<> builder(access.user);
    const llvm::ArrayRef<llvm::Value*> path = access.path;
    if (store == nullptr) {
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
