// A phi or select of pointers becomes one of integers: which path, and that path's indices. Each
// access then branches, and builds its own path from the root.

#include <cassert>
#include <numeric>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "passes/legalize_resources/choices.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft::legalize_resources {
namespace {

// Accesses that one function may gain. Paths chosen one within another multiply.
constexpr size_t kMaxCopies = 100'000;

bool IsChoice(const llvm::Value* value) {
  return llvm::isa<llvm::PHINode, llvm::SelectInst>(value);
}

bool IsStep(const llvm::Value* value) {
  return llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(value);
}

bool IsAccess(const llvm::Instruction& instruction) {
  return !instruction.getType()->isPointerTy() && !llvm::isa<llvm::CmpInst>(instruction) &&
         !instruction.isTerminator();
}

llvm::Use* ChosenOperand(llvm::Instruction& access) {
  if (!IsAccess(access)) return nullptr;
  for (llvm::Use& operand : access.operands()) {
    if (operand->getType()->isPointerTy() && IsChoice(RootOf(operand))) return &operand;
  }
  return nullptr;
}

// Phis and selects of the same shape as `choice`, over `value_for` each of its leaves.
llvm::Value* Mirror(const Choice& choice, llvm::Type* type,
                    llvm::function_ref<llvm::Value*(llvm::Value* leaf)> value_for) {
  llvm::DenseMap<llvm::Value*, llvm::Value*> mirrors;
  for (llvm::Value* leaf : choice.leaves) mirrors[leaf] = value_for(leaf);
  for (llvm::Instruction* node : choice.nodes) {
    llvm::Instruction* mirror = node->clone();
    mirror->mutateType(type);
    mirror->insertBefore(node->getIterator());
    mirrors[node] = mirror;
  }
  for (llvm::Instruction* node : choice.nodes) {
    for (llvm::Use& operand : llvm::cast<llvm::Instruction>(mirrors[node])->operands()) {
      if (operand->getType()->isPointerTy()) operand.set(mirrors[operand]);
    }
  }
  return mirrors[choice.nodes.front()];
}

// Copies the steps of `pointer` to the builder's place, with `translate` applied to the root and to
// the indices. A root that is an operation is copied too, with its handle.
llvm::Value* CopyPath(llvm::Value* pointer, llvm::IRBuilderBase& builder,
                      llvm::function_ref<llvm::Value*(llvm::Value*)> translate) {
  llvm::SmallVector<llvm::Instruction*, 4> steps;
  for (; IsStep(pointer); pointer = steps.back()->getOperand(0)) {
    steps.push_back(llvm::cast<llvm::Instruction>(pointer));
  }
  if (llvm::isa<llvm::CallInst>(pointer)) {
    steps.push_back(llvm::cast<llvm::Instruction>(pointer));
  } else {
    pointer = translate(pointer);
  }
  for (llvm::Instruction* step : llvm::reverse(steps)) {
    llvm::Instruction* copy = step->clone();
    for (llvm::Use& operand : copy->operands()) {
      const bool is_base = IsStep(copy) && operand.getOperandNo() == 0;
      if (is_base) {
        operand.set(pointer);
      } else {
        operand.set(AsDirectHandle(operand) ? CopyPath(operand, builder, translate)
                                            : translate(operand));
      }
    }
    pointer = builder.Insert(copy);
  }
  return pointer;
}

// Returns the copies of the access, or nothing if a path starts from the choice itself.
std::vector<llvm::Instruction*> Expand(llvm::Use& operand) {
  auto& access = *llvm::cast<llvm::Instruction>(operand.getUser());
  const unsigned position = operand.getOperandNo();
  llvm::Value* pointer = operand;
  llvm::Value* root = RootOf(pointer);
  assert(IsChoice(root));
  const Choice choice = ChoiceOf(root);
  std::vector<llvm::Value*> paths;
  for (llvm::Value* leaf : choice.leaves) {
    if (llvm::is_contained(choice.nodes, RootOf(leaf))) return {};
    if (!llvm::isa<llvm::UndefValue, llvm::ConstantPointerNull>(leaf)) paths.push_back(leaf);
  }
  if (paths.empty()) return {};

  llvm::IntegerType* word = llvm::Type::getInt32Ty(access.getContext());
  llvm::Value* selector = Mirror(choice, word, [&](llvm::Value* leaf) {
    return llvm::ConstantInt::get(word, llvm::find(paths, leaf) - paths.begin());
  });
  std::vector<unsigned> keys(paths.size());
  std::iota(keys.begin(), keys.end(), 0);
  return BranchAround(access, selector, keys, [&](llvm::Instruction& copy, size_t key) {
    llvm::IRBuilder<> builder(&copy);
    llvm::Value* base = CopyPath(paths[key], builder, [&](llvm::Value* part) {
      if (!llvm::isa<llvm::Instruction>(part) || llvm::isa<llvm::AllocaInst>(part)) return part;
      return Mirror(choice, part->getType(), [&](llvm::Value* leaf) -> llvm::Value* {
        return leaf == paths[key] ? part : llvm::UndefValue::get(part->getType());
      });
    });
    copy.setOperand(position, CopyPath(pointer, builder, [&](llvm::Value* part) {
                      return part == root ? base : part;
                    }));
  });
}

}  // namespace

Outcome LegalizePointerChoices(Unit& unit, llvm::Function& function) {
  if (llvm::none_of(InstructionsOf(function), IsPointerChoice)) return Outcome::kUnchanged;
  std::vector<llvm::Instruction*> accesses;
  for (llvm::Instruction& instruction : InstructionsOf(function)) {
    if (ChosenOperand(instruction) != nullptr) accesses.push_back(&instruction);
  }
  size_t copied = 0;
  while (!accesses.empty()) {
    llvm::Instruction* access = accesses.back();
    accesses.pop_back();
    llvm::Use* operand = ChosenOperand(*access);
    if (operand == nullptr) continue;
    const std::vector<llvm::Instruction*> copies =
        copied < kMaxCopies ? Expand(*operand) : std::vector<llvm::Instruction*>();
    if (copies.empty()) {
      return unit.Error(*access,
                        "this pointer is computed at run time, but in a shader each access must "
                        "choose among a fixed set of paths into variables");
    }
    copied += copies.size();
    llvm::append_range(accesses, copies);
  }
  return Outcome::kChanged;
}

}  // namespace weft::legalize_resources
