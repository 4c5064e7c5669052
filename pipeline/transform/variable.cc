#include "pipeline/transform/variable.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/debug_values.h"

namespace weft {
namespace {

// How many of the latest globals are searched for an equal table.
constexpr unsigned kRecentTables = 256;

// Finding an element among the insertions into a value takes time, so longer arrays stay in memory.
constexpr uint64_t kMaxPromotedElements = 512;

// A pointer into the variable.
struct Place {
  llvm::Instruction* pointer;
  llvm::Type* type;
  AccessPath indices;
};

bool IndexesAnArray(llvm::Type* type, llvm::ArrayRef<llvm::Value*> indices) {
  uint64_t elements = 1;
  for (const llvm::Value* index : indices) {
    if (type->isVectorTy()) return llvm::isa<llvm::Constant>(index) && !ConstantIndex(index, type);
    const std::optional<unsigned> member = ConstantIndex(index, type);
    if (type->isArrayTy()) elements *= PartCount(type);
    if (!member || elements > kMaxPromotedElements) return true;
    type = PartType(type, *member);
  }
  return false;
}

// The type that `use` loads or stores, or null if it is not the address of a plain access.
llvm::Type* AccessedType(const llvm::Use& use) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(use.getUser())) {
    return load->isSimple() ? load->getType() : nullptr;
  }
  auto* store = llvm::dyn_cast<llvm::StoreInst>(use.getUser());
  if (store == nullptr || !store->isSimple() || use.getOperandNo() == 0) return nullptr;
  return store->getValueOperand()->getType();
}

bool TakesAddress(const llvm::Use& use) {
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(use.getUser())) {
    return use.getOperandNo() == 0;
  }
  return !OperationName(use.getUser()).empty();
}

// Returns false if the pointer escapes.
bool Follow(llvm::Use& use, const Place& place, Variable& variable,
            llvm::SmallVectorImpl<Place>& places) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  AccessPath indices = place.indices;
  if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
    if (!AppendStep(place.type, *llvm::cast<llvm::GEPOperator>(step), indices)) return false;
    variable.scaffolding.push_back(step);
    places.push_back({step, step->getResultElementType(), std::move(indices)});
    return true;
  }
  if (llvm::Type* accessed = AccessedType(use)) {
    if (!AppendFoldedZeros(place.type, accessed, indices)) return false;
  } else if (user->isLifetimeStartOrEnd()) {
    variable.scaffolding.push_back(user);
    return true;
  } else if (TakesAddress(use)) {
    variable.addressed = true;
  } else {
    return false;
  }
  variable.indexed |= IndexesAnArray(variable.type(), indices);
  variable.accesses.push_back({&use, std::move(indices)});
  return true;
}

void Redirect(const Access& access, llvm::Value* pointer, llvm::Type* type,
              llvm::ArrayRef<llvm::Value*> indices) {
  llvm::IRBuilder<> builder(access.instruction());
  access.address->set(PartAddress(builder, type, pointer, indices));
}

void SplitWholeAccess(llvm::Instruction& access, llvm::ArrayRef<llvm::AllocaInst*> members) {
  llvm::IRBuilder<> builder(&access);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    for (const auto [index, member] : llvm::enumerate(members)) {
      builder.CreateStore(builder.CreateExtractValue(store->getValueOperand(), index), member);
    }
  } else {
    llvm::Value* whole = llvm::PoisonValue::get(access.getType());
    for (const auto [index, member] : llvm::enumerate(members)) {
      llvm::Value* part = builder.CreateLoad(member->getAllocatedType(), member);
      whole = builder.CreateInsertValue(whole, part, index);
    }
    access.replaceAllUsesWith(whole);
  }
  access.eraseFromParent();
}

llvm::GlobalVariable* TableOf(llvm::Constant* contents, llvm::Module& module) {
  unsigned searched = 0;
  for (llvm::GlobalVariable& global : llvm::reverse(module.globals())) {
    if (++searched > kRecentTables) break;
    if (global.isConstant() && global.hasLocalLinkage() && global.getAddressSpace() == 0 &&
        global.hasDefinitiveInitializer() && global.getInitializer() == contents) {
      return &global;
    }
  }
  // LLVM's own numbering of equal names does not survive printing.
  size_t number = module.global_size();
  while (module.getNamedValue(("table." + llvm::Twine(number)).str()) != nullptr) ++number;
  return new llvm::GlobalVariable(module, contents->getType(), /*isConstant=*/true,
                                  llvm::GlobalValue::InternalLinkage, contents,
                                  "table." + llvm::Twine(number), nullptr,
                                  llvm::GlobalValue::NotThreadLocal, /*AddressSpace=*/0);
}

// An index among descriptors may be uniform only in the iteration that made the copy.
bool HoldsEverywhere(llvm::Value* root, const Variable& variable, const llvm::LoadInst& copy,
                     const FlowGraph& graph) {
  auto* contents = llvm::dyn_cast<llvm::CallInst>(root);
  if (contents == nullptr) return true;
  const std::optional<DirectHandle> handle = AsDirectHandle(contents->getArgOperand(0));
  if (handle && llvm::isa<llvm::Constant>(handle->index)) return true;
  const ConvergenceRegions regions(graph);
  const Node header = regions.region(graph.node(copy.getParent()));
  return header == 0 || llvm::all_of(variable.accesses, [&](const Access& access) {
           return regions.Contains(header, graph.node(access.instruction()->getParent()));
         });
}

// Where the value that `store` writes can be read for as long as the variable can, or null.
llvm::Value* LastingSource(const Variable& variable, llvm::StoreInst& store,
                           const FlowGraph& graph) {
  llvm::Value* value = store.getValueOperand();
  if (auto* contents = llvm::dyn_cast<llvm::Constant>(value)) {
    // A kernel has no private globals.
    if (HasPhysicalPointers(*store.getModule())) return nullptr;
    if (llvm::isa<llvm::UndefValue>(contents) || ContainsHandle(variable.type())) return nullptr;
    return TableOf(contents, *store.getModule());
  }
  auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  if (load == nullptr || !load->isSimple() || !IsReadOnly(RootOf(load->getPointerOperand()))) {
    return nullptr;
  }
  // Vulkan takes only a uniform index into push constants, and a copy is the way around that.
  if (IsPushConstant(RootOf(load->getPointerOperand()))) return nullptr;
  if (!HoldsEverywhere(RootOf(load->getPointerOperand()), variable, *load, graph)) return nullptr;
  const bool written_first = llvm::all_of(variable.accesses, [&](const Access& access) {
    const llvm::Instruction* other = access.instruction();
    if (other->getParent() == store.getParent()) return other == &store || store.comesBefore(other);
    return graph.Dominates(graph.node(store.getParent()), graph.node(other->getParent()));
  });
  return written_first ? load->getPointerOperand() : nullptr;
}

}  // namespace

Variable DescribeVariable(llvm::AllocaInst& storage) {
  Variable variable;
  variable.storage = &storage;
  variable.escapes = storage.isArrayAllocation();
  llvm::SmallVector<Place, 4> places = {{&storage, storage.getAllocatedType(), {}}};
  while (!places.empty() && !variable.escapes) {
    const Place place = places.pop_back_val();
    variable.escapes = !llvm::all_of(place.pointer->uses(), [&](llvm::Use& use) {
      return Follow(use, place, variable, places);
    });
  }
  return variable;
}

void EraseVariable(const Variable& variable) {
  for (llvm::Instruction* part : llvm::reverse(variable.scaffolding)) part->eraseFromParent();
  variable.storage->eraseFromParent();
}

void EraseUnread(const Variable& variable) {
  const Residents residents = ResidentsOf(variable);
  for (const Access& access : variable.accesses) {
    auto* store = llvm::cast<llvm::StoreInst>(access.instruction());
    if (access.SetsWhole()) DescribeStore(residents, *store, {}, store->getValueOperand());
    store->eraseFromParent();
  }
  EraseVariable(variable);
}

bool SplitVariable(const Variable& variable, llvm::SmallVectorImpl<llvm::AllocaInst*>& members) {
  llvm::Type* type = variable.type();
  if (variable.escapes || !type->isStructTy() || IsHandleType(type)) return false;
  for (const Access& access : variable.accesses) {
    if (access.indices.empty() && AccessedType(*access.address) == nullptr) return false;
  }
  llvm::IRBuilder<> builder(variable.storage);
  llvm::SmallVector<llvm::AllocaInst*, 8> parts;
  for (llvm::Type* member : type->subtypes()) parts.push_back(builder.CreateAlloca(member));
  for (const Access& access : variable.accesses) {
    if (access.indices.empty()) continue;
    llvm::AllocaInst* part = parts[*ConstantIndex(access.indices.front(), type)];
    Redirect(access, part, part->getAllocatedType(), llvm::ArrayRef(access.indices).drop_front());
  }
  for (const Access& access : variable.accesses) {
    if (access.indices.empty()) SplitWholeAccess(*access.instruction(), parts);
  }
  DescribeSplit(variable, parts);
  EraseVariable(variable);
  llvm::append_range(members, parts);
  return true;
}

llvm::StoreInst* SoleStore(const Variable& variable) {
  llvm::StoreInst* sole = nullptr;
  for (const Access& access : variable.accesses) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(access.instruction());
    if (store == nullptr) continue;
    if (sole != nullptr || !access.indices.empty()) return nullptr;
    sole = store;
  }
  return sole;
}

bool ReadInPlace(const Variable& variable, const FlowGraph& graph) {
  if (variable.escapes || variable.addressed) return false;
  llvm::StoreInst* store = SoleStore(variable);
  llvm::Value* source = store != nullptr ? LastingSource(variable, *store, graph) : nullptr;
  if (source == nullptr) return false;
  for (const Access& access : variable.accesses) {
    if (access.instruction() != store) Redirect(access, source, variable.type(), access.indices);
  }
  DescribeStore(ResidentsOf(variable), *store, {}, store->getValueOperand());
  store->eraseFromParent();
  EraseVariable(variable);
  return true;
}

}  // namespace weft
