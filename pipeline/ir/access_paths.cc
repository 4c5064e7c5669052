#include "pipeline/ir/access_paths.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace weft {
namespace {

struct Address {
  llvm::Value* pointer;
  AccessPath path;
  llvm::Type* type;
};

// Steps into first parts until the type is `wanted`. Gives null if it never is.
llvm::Type* Descend(llvm::Type* type, llvm::Type* wanted, AccessPath& path) {
  while (type != nullptr && type != wanted) {
    if (!type->isArrayTy() && PartCount(type) == 0) return nullptr;
    path.push_back(llvm::ConstantInt::get(llvm::Type::getInt32Ty(type->getContext()), 0));
    type = PartType(type, 0);
  }
  return type;
}

Address Refine(const Address& base, llvm::GEPOperator& step) {
  Address result = {&step, base.path, nullptr};
  if (step.getNumIndices() == 0) return {&step, base.path, base.type};
  const auto* first = llvm::dyn_cast<llvm::Constant>(step.getOperand(1));
  if (first == nullptr || !first->isNullValue()) return result;
  if (Descend(base.type, step.getSourceElementType(), result.path) == nullptr) return result;
  llvm::append_range(result.path, llvm::drop_begin(step.operand_values(), 2));
  result.type = step.getResultElementType();
  return result;
}

PathAccess AccessOf(const Address& address, const llvm::Use& use) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  PathAccess access = {user, use.getOperandNo(), address.path, address.type};
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(user)) {
    access.type = Descend(address.type, llvm::getLoadStoreType(user), access.path);
  }
  return access;
}

}  // namespace

std::vector<PathAccess> FindAccesses(llvm::Value& root, llvm::Type* type) {
  std::vector<PathAccess> accesses;
  std::vector<Address> pending = {{&root, {}, type}};
  while (!pending.empty()) {
    const Address address = std::move(pending.back());
    pending.pop_back();
    for (const llvm::Use& use : address.pointer->uses()) {
      if (auto* step = llvm::dyn_cast<llvm::GEPOperator>(use.getUser())) {
        pending.push_back(Refine(address, *step));
      } else if (llvm::isa<llvm::Instruction>(use.getUser())) {
        accesses.push_back(AccessOf(address, use));
      }
    }
  }
  return accesses;
}

void EraseUnusedAddresses(llvm::Value& root) {
  std::vector<llvm::Value*> addresses = {&root};
  for (size_t i = 0; i < addresses.size(); ++i) {
    for (llvm::User* user : addresses[i]->users()) {
      if (llvm::isa<llvm::GEPOperator>(user)) addresses.push_back(user);
    }
  }
  for (llvm::Value* address : llvm::reverse(llvm::drop_begin(addresses))) {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(address);
    if (instruction != nullptr && instruction->use_empty()) instruction->eraseFromParent();
  }
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(&root)) constant->removeDeadConstantUsers();
}

unsigned PartCount(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    return vector->getNumElements();
  }
  if (type->isArrayTy()) return type->getArrayNumElements();
  return type->isStructTy() ? type->getStructNumElements() : 0;
}

llvm::Type* PartType(llvm::Type* type, unsigned index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

llvm::Value* ExtractPart(llvm::IRBuilderBase& builder, llvm::Value* whole, unsigned index) {
  return whole->getType()->isVectorTy()
             ? builder.CreateExtractElement(whole, builder.getInt32(index))
             : builder.CreateExtractValue(whole, index);
}

llvm::Value* InsertPart(llvm::IRBuilderBase& builder, llvm::Value* whole, llvm::Value* part,
                        unsigned index) {
  return whole->getType()->isVectorTy()
             ? builder.CreateInsertElement(whole, part, builder.getInt32(index))
             : builder.CreateInsertValue(whole, part, index);
}

llvm::Value* PartAddress(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* root,
                         llvm::ArrayRef<llvm::Value*> path) {
  if (path.empty()) return root;
  AccessPath indices = {builder.getInt32(0)};
  llvm::append_range(indices, path);
  return builder.Insert(llvm::GetElementPtrInst::CreateInBounds(type, root, indices));
}

}  // namespace weft
