#include "pipeline/analysis/sharing.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operations.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft {
namespace {

bool SaysCoherent(Attributes attributes) {
  return attributes.Has(Attr::kGloballyCoherent) ||
         llvm::any_of(attributes.All(Attr::kDecorate), [](Attribute attribute) {
           const auto decoration = static_cast<spv::Decoration>(attribute.Int().value_or(0));
           return decoration == spv::Decoration::Coherent ||
                  decoration == spv::Decoration::Volatile;
         });
}

llvm::Value* RootOfAccess(const llvm::Instruction& access) {
  return RootOf(const_cast<llvm::Value*>(llvm::getLoadStorePointerOperand(&access)));
}

bool IsGroupShared(const llvm::GlobalVariable& global) {
  return global.getAddressSpace() == kGroupSharedSpace ||
         AttributesOf(global).Has(Attr::kGroupShared) ||
         HasStorage(global, spv::StorageClass::Workgroup);
}

// Whether each invocation has its own.
bool IsPrivate(const llvm::Value* root) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global == nullptr) return llvm::isa<llvm::AllocaInst>(root);
  if (AttributesOf(*global).Has(Attr::kStorage)) {
    return HasStorage(*global, spv::StorageClass::Input) ||
           HasStorage(*global, spv::StorageClass::Output) ||
           HasStorage(*global, spv::StorageClass::Private);
  }
  return global->getAddressSpace() == 0 && !IsGroupShared(*global);
}

}  // namespace

bool IsCoherent(const llvm::GlobalVariable& global) {
  const std::optional<Declaration> declaration = Declaration::Of(global);
  if (!declaration) return false;
  const DeclaredType type = declaration->type().Innermost();
  if (SaysCoherent(declaration->attributes()) || SaysCoherent(type.attributes())) return true;
  if (HasStorage(global, spv::StorageClass::Uniform) &&
      FindDecoration(type.attributes(), spv::Decoration::Block)) {
    return false;  // no invocation writes a constant buffer, and it may have thousands of fields
  }
  return type.Is(DeclaredType::Kind::kStruct) && llvm::any_of(type.fields(), [](Declaration field) {
           return SaysCoherent(field.attributes());
         });
}

bool Listens(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    const llvm::GlobalVariable* global = GlobalOf(RootOfAccess(*load));
    return !load->isSimple() ||
           (global != nullptr && (IsGroupShared(*global) || IsCoherent(*global)));
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || !call->mayReadFromMemory()) return false;
  return llvm::any_of(call->args(), [](llvm::Value* argument) {
    const std::optional<DirectHandle> handle = AsDirectHandle(argument);
    return handle && IsCoherent(*handle->resource);
  });
}

bool Communicates(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::StoreInst>(instruction)) return !IsPrivate(RootOfAccess(instruction));
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return (call != nullptr ? !call->onlyReadsMemory() : instruction.mayWriteToMemory()) ||
         Listens(instruction);
}

bool DependsOnIteration(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst>(instruction)) return !IsPrivate(RootOfAccess(instruction));
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return Communicates(instruction);
  return !call->hasFnAttr(llvm::Attribute::Speculatable) || IsHandleType(call->getType());
}

}  // namespace weft
