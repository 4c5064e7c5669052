#include "passes/remove_dead_code/stores.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"

namespace weft::remove_dead_code {
namespace {

bool IsShadersOwn(const llvm::Value* root) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root);
  if (global == nullptr) return llvm::isa<llvm::AllocaInst>(root);
  if (!Declaration::Of(*global)) return global->hasLocalLinkage();
  return HasStorage(*global, spv::StorageClass::Workgroup);
}

bool IsOnlyLoadedAndStored(const llvm::Value* root, const llvm::Function* function) {
  llvm::SmallVector<const llvm::Value*, 8> pointers = {root};
  while (!pointers.empty()) {
    for (const llvm::Use& use : pointers.pop_back_val()->uses()) {
      const llvm::User* user = use.getUser();
      if (llvm::isa<llvm::GEPOperator>(user)) {
        pointers.push_back(user);
        continue;
      }
      const bool is_access = llvm::isa<llvm::LoadInst>(user) ||
                             (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1);
      if (!is_access || llvm::cast<llvm::Instruction>(user)->getFunction() != function)
        return false;
    }
  }
  return true;
}

}  // namespace

// Null for a buffer, and for whatever else is no variable.
UnreadStores::Memory* UnreadStores::MemoryOf(llvm::Instruction& access) {
  const llvm::Value* root = RootOf(llvm::getLoadStorePointerOperand(&access));
  if (!llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(root)) return nullptr;
  const auto [entry, is_new] = memories_.try_emplace(root);
  if (is_new) {
    entry->second.is_read =
        !IsShadersOwn(root) || !IsOnlyLoadedAndStored(root, access.getFunction());
  }
  return &entry->second;
}

bool UnreadStores::Hold(llvm::StoreInst& store) {
  Memory* memory = store.isSimple() ? MemoryOf(store) : nullptr;
  if (memory == nullptr || memory->is_read) return false;
  memory->held.push_back(&store);
  return true;
}

std::vector<llvm::StoreInst*> UnreadStores::Release(llvm::LoadInst& load) {
  Memory* memory = MemoryOf(load);
  if (memory == nullptr) return {};
  memory->is_read = true;
  return std::exchange(memory->held, {});
}

}  // namespace weft::remove_dead_code
