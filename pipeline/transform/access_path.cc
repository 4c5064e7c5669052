#include "pipeline/transform/access_path.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft {
namespace {

constexpr llvm::StringLiteral kReadOnlyHandles[] = {
    "handle.cbuffer",       "handle.tbuffer",          "handle.ConstantBuffer",
    "handle.TextureBuffer", "handle.StructuredBuffer", "handle.ByteAddressBuffer",
};

llvm::Type* VariableType(llvm::Value* root) {
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(root)) return local->getAllocatedType();
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root)) return global->getValueType();
  return nullptr;
}

bool IsReadOnlyGlobal(const llvm::GlobalVariable& global) {
  if (global.isConstant()) return true;
  const std::optional<Declaration> declaration = Declaration::Of(global);
  if (!declaration) return false;
  const std::optional<int64_t> storage = declaration->attributes().Int(Attr::kStorage);
  if (!storage) return global.isExternallyInitialized();
  const auto storage_class = static_cast<spv::StorageClass>(*storage);
  return storage_class == spv::StorageClass::Input ||
         storage_class == spv::StorageClass::UniformConstant ||
         storage_class == spv::StorageClass::PushConstant;
}

}  // namespace

uint64_t MemberCount(const llvm::Type* type) {
  if (type->isStructTy()) return type->getStructNumElements();
  if (type->isArrayTy()) return type->getArrayNumElements();
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 0;
}

llvm::Type* MemberType(llvm::Type* container, uint64_t index) {
  return container->getContainedType(container->isStructTy() ? index : 0);
}

bool IsMatrixType(const llvm::Type* type) {
  if (!type->isArrayTy() || MemberCount(type) < 2 || MemberCount(type) > 4) return false;
  const llvm::Type* row = type->getArrayElementType();
  return row->isVectorTy() && row->isFPOrFPVectorTy();
}

bool ContainsHandle(llvm::Type* type) {
  if (!type->isAggregateType()) return false;
  return IsHandleType(type) || llvm::any_of(type->subtypes(), ContainsHandle);
}

std::optional<unsigned> ConstantIndex(const llvm::Value* index, const llvm::Type* container) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (constant == nullptr || constant->getValue().uge(MemberCount(container))) return std::nullopt;
  return constant->getZExtValue();
}

bool AppendFoldedZeros(llvm::Type* outer, llvm::Type* inner, Indices& indices) {
  unsigned depth = 0;
  for (; outer != inner; outer = MemberType(outer, 0), ++depth) {
    if (!outer->isArrayTy() && MemberCount(outer) == 0) return false;
  }
  if (depth > 0) {
    indices.append(depth, llvm::ConstantInt::get(llvm::Type::getInt32Ty(inner->getContext()), 0));
  }
  return true;
}

bool IsTypedStep(const llvm::GEPOperator& step) {
  if (step.getNumIndices() == 0 || !step.getType()->isPointerTy()) return false;
  const auto* first = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand(1));
  return first != nullptr && first->isZero();
}

bool HasPhysicalPointers(const llvm::Module& module) {
  const llvm::Triple::ArchType architecture = module.getTargetTriple().getArch();
  return architecture == llvm::Triple::spirv32 || architecture == llvm::Triple::spirv64;
}

llvm::Value* RootOf(llvm::Value* pointer) {
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
    pointer = step->getPointerOperand();
  }
  return pointer;
}

TypedPath PathOf(llvm::Value* pointer, llvm::Type* accessed) {
  llvm::SmallVector<llvm::GEPOperator*, 4> steps;
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
    steps.push_back(step);
    pointer = step->getPointerOperand();
  }
  TypedPath path = {.root = pointer, .type = VariableType(pointer), .indices = {}};
  if (path.type == nullptr) {
    path.type = steps.empty() ? accessed : steps.back()->getSourceElementType();
  }
  llvm::Type* reached = path.type;
  for (llvm::GEPOperator* step : llvm::reverse(steps)) {
    if (!IsTypedStep(*step) ||
        !AppendFoldedZeros(reached, step->getSourceElementType(), path.indices)) {
      path.type = nullptr;
      return path;
    }
    path.indices.append(step->idx_begin() + 1, step->idx_end());
    reached = step->getResultElementType();
  }
  if (!AppendFoldedZeros(reached, accessed, path.indices)) path.type = nullptr;
  return path;
}

llvm::Value* MemberAddress(llvm::IRBuilderBase& builder, llvm::Value* pointer, llvm::Type* type,
                           llvm::ArrayRef<llvm::Value*> indices) {
  if (indices.empty()) return pointer;
  llvm::SmallVector<llvm::Value*, 8> all;
  auto* outer = llvm::dyn_cast<llvm::GEPOperator>(pointer);
  if (outer != nullptr && IsTypedStep(*outer) && outer->getResultElementType() == type) {
    all.append(outer->idx_begin(), outer->idx_end());
    pointer = outer->getPointerOperand();
    type = outer->getSourceElementType();
  } else {
    all.push_back(builder.getInt32(0));
  }
  llvm::append_range(all, indices);
  return builder.Insert(llvm::GetElementPtrInst::Create(type, pointer, all));
}

bool IsReadOnly(llvm::Value* root) {
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root)) return IsReadOnlyGlobal(*global);
  auto* call = llvm::dyn_cast<llvm::CallInst>(root);
  if (call == nullptr || call->arg_size() != 1 || !IsOperation(call, IrOp::kBuffer)) {
    return false;
  }
  llvm::Type* handle = call->getArgOperand(0)->getType();
  return IsHandleType(handle) && llvm::any_of(kReadOnlyHandles, [&](llvm::StringRef prefix) {
           return handle->getStructName().starts_with(prefix);
         });
}

}  // namespace weft
