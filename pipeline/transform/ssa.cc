// SSA construction by dominance frontiers. A place where definitions meet is first only a note, and
// becomes a phi when a load needs it, so no liveness is computed and no dead phi is built. A store
// to a member is an insertion into the variable's one value; see members.h for the other half.

#include <deque>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/PointerUnion.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/variable.h"

namespace weft {
namespace {

struct Join;
using Definition = llvm::PointerUnion<llvm::Value*, Join*>;

struct alignas(8) Join {
  unsigned variable;
  llvm::BasicBlock* block;
  llvm::PHINode* phi = nullptr;
  llvm::SmallVector<std::pair<llvm::BasicBlock*, Definition>, 2> incoming = {};
};

// The indices of an access, as `extractvalue` and `extractelement` take them.
struct MemberPath {
  llvm::SmallVector<unsigned, 4> members;
  llvm::Value* component = nullptr;
};

// The last index as it is now: one that was loaded from a promoted variable has been replaced.
llvm::Value* LastIndex(llvm::Value* address) {
  auto* step = llvm::cast<llvm::GetElementPtrInst>(address);
  while (step->getNumIndices() == 1)
    step = llvm::cast<llvm::GetElementPtrInst>(step->getOperand(0));
  return step->getOperand(step->getNumIndices());
}

class Promoter {
 public:
  Promoter(llvm::ArrayRef<Variable> variables, const FlowGraph& graph)
      : variables_(variables),
        graph_(graph),
        builder_(graph.block(0)->getContext()),
        joins_at_(graph.size()) {}

  void Run() {
    for (const auto [number, variable] : llvm::enumerate(variables_)) {
      current_.emplace_back(llvm::UndefValue::get(variable.type()));
      for (const Access& access : variable.accesses) {
        accesses_[access.instruction()] = {static_cast<unsigned>(number), &access};
      }
      if (!LivesInOneBlock(variable)) PlaceJoins(number);
    }
    RenameAll();
    while (!unfilled_.empty()) {
      const Join* join = unfilled_.pop_back_val();
      for (const auto& [from, definition] : join->incoming) {
        join->phi->addIncoming(ValueOf(definition), from);
      }
    }
    for (llvm::Instruction* access : finished_) access->eraseFromParent();
    for (const Variable& variable : variables_) EraseVariable(variable);
  }

 private:
  // Whether one block holds every access, and starts by setting the whole.
  static bool LivesInOneBlock(const Variable& variable) {
    const Access* first = nullptr;
    for (const Access& access : variable.accesses) {
      if (first == nullptr) first = &access;
      if (access.instruction()->getParent() != first->instruction()->getParent()) return false;
      if (access.instruction()->comesBefore(first->instruction())) first = &access;
    }
    return first == nullptr ||
           (first->indices.empty() && llvm::isa<llvm::StoreInst>(first->instruction()));
  }

  void PlaceJoins(unsigned variable) {
    if (frontiers_.empty()) {
      frontiers_ = graph_.Frontiers();
      has_join_.assign(graph_.size(), ~0U);
    }
    llvm::SmallVector<Node, 16> defining;
    for (const Access& access : variables_[variable].accesses) {
      if (llvm::isa<llvm::StoreInst>(access.instruction())) {
        defining.push_back(graph_.node(access.instruction()->getParent()));
      }
    }
    while (!defining.empty()) {
      for (const Node node : frontiers_[defining.pop_back_val()]) {
        if (std::exchange(has_join_[node], variable) == variable) continue;
        joins_at_[node].push_back(&joins_.emplace_back(Join{variable, graph_.block(node)}));
        defining.push_back(node);
      }
    }
  }

  void RenameAll() {
    const llvm::ArrayRef<Node> preorder = graph_.dominated(0);
    std::vector<size_t> kept(graph_.size());  // the length of the undo list at the end of each
    for (Node i = 0; i < graph_.size(); ++i) {
      const Node node = preorder[i];
      PrefetchAhead(i, 1, graph_.size(), [&](int at) { return graph_.block(preorder[at]); });
      while (node != 0 && undo_.size() > kept[graph_.immediate_dominator(node)]) {
        const auto [variable, definition] = undo_.pop_back_val();
        current_[variable] = definition;
      }
      Rename(node);
      kept[node] = undo_.size();
    }
  }

  void Rename(Node node) {
    llvm::BasicBlock& block = *graph_.block(node);
    for (Join* join : joins_at_[node]) Define(join->variable, join);
    for (llvm::Instruction& instruction : block) {
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) continue;
      const auto found = accesses_.find(&instruction);
      if (found != accesses_.end()) Rewrite(found->second.first, *found->second.second);
    }
    for (llvm::BasicBlock* successor : llvm::successors(&block)) {
      for (Join* join : joins_at_[graph_.node(successor)]) {
        join->incoming.emplace_back(&block, current_[join->variable]);
      }
    }
  }

  void Rewrite(unsigned variable, const Access& access) {
    llvm::Instruction* instruction = access.instruction();
    const MemberPath path = PathTo(variables_[variable].type(), access);
    if (!access.indices.empty()) builder_.SetInsertPoint(instruction);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
      llvm::Value* value = store->getValueOperand();
      if (!access.indices.empty()) value = Insert(ValueOf(current_[variable]), path, value);
      Define(variable, value);
      DescribeForDebugger(*variables_[variable].storage, path, value, *store);
    } else if (!instruction->use_empty() || instruction->isUsedByMetadata()) {
      instruction->replaceAllUsesWith(Extract(ValueOf(current_[variable]), path));
    }
    finished_.push_back(instruction);
  }

  static MemberPath PathTo(llvm::Type* type, const Access& access) {
    MemberPath path;
    for (llvm::Value* index : access.indices) {
      if (type->isVectorTy()) {
        path.component = llvm::isa<llvm::Constant>(index) ? index : LastIndex(*access.address);
        break;
      }
      path.members.push_back(*ConstantIndex(index, type));
      type = MemberType(type, path.members.back());
    }
    return path;
  }

  llvm::Value* Extract(llvm::Value* whole, const MemberPath& path) {
    if (!path.members.empty()) whole = builder_.CreateExtractValue(whole, path.members);
    if (path.component == nullptr) return whole;
    return builder_.Insert(llvm::ExtractElementInst::Create(whole, path.component));
  }

  // Nothing folds here, since each insertion into a constant would copy it.
  llvm::Value* Insert(llvm::Value* whole, const MemberPath& path, llvm::Value* value) {
    if (path.component != nullptr) {
      llvm::Value* vector = Extract(whole, {path.members});
      value = builder_.Insert(llvm::InsertElementInst::Create(vector, value, path.component));
    }
    if (path.members.empty()) return value;
    return builder_.Insert(llvm::InsertValueInst::Create(whole, value, path.members));
  }

  // Names only the member that was set, since the whole may never be needed as one value.
  static void DescribeForDebugger(llvm::AllocaInst& storage, const MemberPath& path,
                                  llvm::Value* value, llvm::StoreInst& store) {
    if (!storage.isUsedByMetadata()) return;
    if (!path.members.empty()) {
      value = llvm::cast<llvm::InsertValueInst>(value)->getInsertedValueOperand();
    }
    for (const llvm::DbgVariableRecord* declared : llvm::findDVRDeclares(&storage)) {
      llvm::DIExpression* part = FragmentOf(*declared, storage, path.members);
      if (part == nullptr) continue;
      store.getParent()->insertDbgRecordBefore(
          llvm::DbgVariableRecord::createDbgVariableRecord(value, declared->getVariable(), part,
                                                           declared->getDebugLoc()),
          store.getIterator());
    }
  }

  void Define(unsigned variable, Definition definition) {
    undo_.emplace_back(variable, std::exchange(current_[variable], definition));
  }

  llvm::Value* ValueOf(Definition definition) {
    auto* join = llvm::dyn_cast<Join*>(definition);
    if (join == nullptr) return llvm::cast<llvm::Value*>(definition);
    if (join->phi == nullptr) {
      join->phi =
          llvm::PHINode::Create(variables_[join->variable].type(), 2, "", join->block->begin());
      unfilled_.push_back(join);
    }
    return join->phi;
  }

  llvm::ArrayRef<Variable> variables_;
  const FlowGraph& graph_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<llvm::Instruction*, std::pair<unsigned, const Access*>> accesses_;

  // By node.
  std::vector<llvm::SmallVector<Node, 2>> frontiers_;
  std::vector<unsigned> has_join_;  // for which variable
  std::vector<llvm::SmallVector<Join*, 2>> joins_at_;

  std::deque<Join> joins_;
  std::vector<Definition> current_;
  llvm::SmallVector<std::pair<unsigned, Definition>> undo_;
  llvm::SmallVector<const Join*> unfilled_;
  std::vector<llvm::Instruction*> finished_;
};

}  // namespace

void PromoteToValues(llvm::ArrayRef<Variable> variables, const FlowGraph& graph) {
  if (!variables.empty()) Promoter(variables, graph).Run();
}

}  // namespace weft
