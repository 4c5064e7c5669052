#include "pipeline/ir/access_paths.h"

#include <cassert>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

bool IsDerived(const llvm::Value* pointer) {
  return llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(pointer);
}

struct Address {
  llvm::Value* pointer;
  AccessPath path;
  llvm::Type* type;  // null once a step has left the memory's types
};

Address Refine(Address address, llvm::GEPOperator& step) {
  const bool is_typed = address.type != nullptr && AppendStep(address.type, step, address.path);
  return {&step, std::move(address.path), is_typed ? step.getResultElementType() : nullptr};
}

PathAccess AccessOf(const Address& address, const llvm::Use& use) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  PathAccess access = {user, use.getOperandNo(), address.path, address.type};
  if (address.type != nullptr && llvm::isa<llvm::LoadInst, llvm::StoreInst>(user)) {
    llvm::Type* accessed = llvm::getLoadStoreType(user);
    access.type = AppendFoldedZeros(address.type, accessed, access.path) ? accessed : nullptr;
  }
  return access;
}

}  // namespace

uint64_t PartCount(const llvm::Type* type) {
  if (type->isStructTy()) return type->getStructNumElements();
  if (type->isArrayTy()) return type->getArrayNumElements();
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 0;
}

llvm::Type* PartType(llvm::Type* type, uint64_t index) {
  assert(type->isArrayTy() || index < PartCount(type));
  return type->getContainedType(type->isStructTy() ? index : 0);
}

// A few structs can nest to millions of members, so each is looked at once.
bool HoldsType(const llvm::Type* whole, llvm::function_ref<bool(const llvm::Type*)> is_wanted) {
  llvm::SmallSetVector<const llvm::Type*, 16> types;
  types.insert(whole);
  for (size_t i = 0; i < types.size(); ++i) {
    const llvm::Type* type = types[i];
    if (is_wanted(type)) return true;
    if (type->isAggregateType() || type->isVectorTy()) types.insert_range(type->subtypes());
  }
  return false;
}

std::optional<unsigned> ConstantIndex(const llvm::Value* index, const llvm::Type* whole) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (constant == nullptr || constant->getValue().uge(PartCount(whole))) return std::nullopt;
  return constant->getZExtValue();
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

bool IsMatrixType(const llvm::Type* type) {
  if (!type->isArrayTy() || PartCount(type) < 2 || PartCount(type) > 4) return false;
  const llvm::Type* row = type->getArrayElementType();
  return row->isVectorTy() && row->isFPOrFPVectorTy() && PartCount(row) <= 4;
}

bool ContainsHandle(llvm::Type* type) {
  return type->isAggregateType() && HoldsType(type, IsHandleType);
}

const ObjectKind* ObjectOfHandle(const llvm::Type* type) {
  if (!IsHandleType(type)) return nullptr;
  // "handle.KIND<ELEMENT>", as HandleType() spells it.
  return ObjectNamed(type->getStructName().split('.').second.split('<').first);
}

const llvm::Value* RootOf(const llvm::Value* pointer) {
  while (IsDerived(pointer)) pointer = llvm::cast<llvm::User>(pointer)->getOperand(0);
  return pointer;
}

llvm::Value* RootOf(llvm::Value* pointer) {
  return const_cast<llvm::Value*>(RootOf(static_cast<const llvm::Value*>(pointer)));
}

llvm::Type* PointeeOf(const llvm::Value* pointer) {
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(pointer)) return local->getAllocatedType();
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer)) return global->getValueType();
  if (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) return step->getResultElementType();
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(pointer);
  return parameter != nullptr ? parameter->getPointeeInMemoryValueType() : nullptr;
}

bool IsTypedStep(const llvm::GEPOperator& step) {
  if (step.getNumIndices() == 0 || !step.getType()->isPointerTy()) return false;
  const auto* first = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand(1));
  return first != nullptr && first->isZero();
}

bool AppendFoldedZeros(llvm::Type* outer, llvm::Type* inner, AccessPath& path) {
  unsigned depth = 0;
  for (; outer != inner; outer = PartType(outer, 0), ++depth) {
    if (!outer->isArrayTy() && PartCount(outer) == 0) return false;
  }
  if (depth > 0) {
    path.append(depth, llvm::ConstantInt::get(llvm::Type::getInt32Ty(inner->getContext()), 0));
  }
  return true;
}

bool AppendStep(llvm::Type* outer, llvm::GEPOperator& step, AccessPath& path) {
  if (!IsTypedStep(step) || !AppendFoldedZeros(outer, step.getSourceElementType(), path)) {
    return false;
  }
  path.append(step.idx_begin() + 1, step.idx_end());
  return true;
}

llvm::Value* PartAddress(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* pointer,
                         llvm::ArrayRef<llvm::Value*> path) {
  if (path.empty()) return pointer;
  llvm::SmallVector<llvm::Value*, 8> all;
  auto* outer = llvm::dyn_cast<llvm::GEPOperator>(pointer);
  if (outer != nullptr && IsTypedStep(*outer) && outer->getResultElementType() == type) {
    all.append(outer->idx_begin(), outer->idx_end());
    pointer = outer->getPointerOperand();
    type = outer->getSourceElementType();
  } else {
    all.push_back(builder.getInt32(0));
  }
  llvm::append_range(all, path);
  return builder.Insert(llvm::GetElementPtrInst::Create(type, pointer, all));
}

std::optional<MemoryOperand> MemoryOperandOf(llvm::Instruction& instruction) {
  switch (instruction.getOpcode()) {
    case llvm::Instruction::Load:
      return {{&instruction.getOperandUse(0), instruction.getType()}};
    case llvm::Instruction::Store:
      return {{&instruction.getOperandUse(1), instruction.getOperand(0)->getType()}};
    case llvm::Instruction::AtomicRMW:
    case llvm::Instruction::AtomicCmpXchg:
      return {{&instruction.getOperandUse(0), instruction.getOperand(1)->getType()}};
    default:
      return std::nullopt;
  }
}

TypedPath PathOf(llvm::Value* pointer, llvm::Type* accessed) {
  llvm::SmallVector<llvm::GEPOperator*, 4> steps;
  for (; IsDerived(pointer); pointer = llvm::cast<llvm::User>(pointer)->getOperand(0)) {
    if (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) steps.push_back(step);
  }
  TypedPath path = {.root = pointer, .type = PointeeOf(pointer), .indices = {}};
  if (path.type == nullptr) {
    path.type = steps.empty() ? accessed : steps.back()->getSourceElementType();
  }
  llvm::Type* reached = path.type;
  for (llvm::GEPOperator* step : llvm::reverse(steps)) {
    if (!AppendStep(reached, *step, path.indices)) return {.root = pointer};
    reached = step->getResultElementType();
  }
  if (!AppendFoldedZeros(reached, accessed, path.indices)) path.type = nullptr;
  return path;
}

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

}  // namespace weft
