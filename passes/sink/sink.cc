// Moves arithmetic, and loads of uniforms, into the one side of a branch that needs them. A wave
// that skips that side then skips the work.
//
//   %y = fmul %x, %x                    br %c, A, J
//   br %c, A, J                   =>    A: %y = fmul %x, %x
//   A: use(%y)                             use(%y)
//
// Nothing moves into or out of a loop, or if its operands would then hold more registers than it
// does. Texels and per-lane loads stay, since the code after them hides their latency. So does all
// that feeds a convergent call: a derivative reads its operand in lanes that skip the branch.

#include <algorithm>
#include <iterator>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "passes/sink/registers.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"

namespace weft::sink {
namespace {

// The most branches around a use that are looked at.
constexpr int kMaxDepth = 32;
// The users of a value split its registers between them, so this many is as good as any number.
constexpr int kMaxShares = 16;

// Whether it gives the same later on, and in fewer lanes, and no lane has to wait for it there.
bool CanDelay(llvm::Instruction& instruction, unsigned registers) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return registers == 0 && load->isSimple() && IsReadOnly(RootOf(load->getPointerOperand()));
  }
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    // One without operands reads a built-in, which a call to another shader may change.
    return !call->arg_empty() && call->hasFnAttr(llvm::Attribute::Speculatable) &&
           call->doesNotAccessMemory() && !call->isConvergent();
  }
  return !llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction) && !instruction.isTerminator() &&
         !instruction.mayReadOrWriteMemory();
}

int ShareCount(const llvm::Value& value) {
  int count = 0;
  for (auto use = value.use_begin(); use != value.use_end() && count < kMaxShares; ++use) ++count;
  return count;
}

class Sinker {
 public:
  explicit Sinker(const FlowGraph& graph) : graph_(graph), regions_(graph), sides_(graph.size()) {}

  // Users move first, and so make way for their operands.
  bool Run() {
    for (Node node = 1; node < graph_.size(); ++node) {
      sides_[node] = StartsSide(node) ? node : sides_[graph_.immediate_dominator(node)];
    }
    if (llvm::all_equal(sides_)) return false;
    const size_t instructions = InstructionCount(*graph_.block(0)->getParent());
    registers_.Reserve(instructions);
    held_.reserve(instructions);
    for (Node node = 0; node < graph_.size(); ++node) {
      for (llvm::Instruction& instruction : graph_.Forwards(node)) Weigh(instruction, node);
    }
    bool changed = false;
    for (Node node = graph_.size() - 1; node >= 0; --node) {
      for (llvm::Instruction& instruction :
           llvm::make_early_inc_range(llvm::reverse(graph_.Backwards(node)))) {
        changed |= Visit(instruction, node);
      }
    }
    return changed;
  }

 private:
  bool StartsSide(Node node) const {
    const llvm::ArrayRef<Node> from = graph_.predecessors(node);
    return from.size() == 1 && graph_.successors(from[0]).size() > 1 &&
           regions_.region(from[0]) == regions_.region(node);
  }

  void Weigh(llvm::Instruction& instruction, Node node) {
    const unsigned own = registers_.Add(instruction, node != 0 && regions_.IsHeader(node));
    if (!CanDelay(instruction, own)) return;
    float held = 0;
    for (const llvm::Value* operand : instruction.operand_values()) {
      if (const unsigned count = registers_.Of(operand); count != 0) {
        held += held_.lookup_or(operand, count) / static_cast<float>(ShareCount(*operand));
      }
    }
    if (held <= static_cast<float>(own)) held_[&instruction] = held;
  }

  bool Visit(llvm::Instruction& instruction, Node node) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if ((call != nullptr && call->isConvergent()) || read_across_lanes_.contains(&instruction)) {
      for (const llvm::Value* operand : instruction.operand_values()) {
        if (llvm::isa<llvm::Instruction>(operand)) read_across_lanes_.insert(operand);
      }
      return false;
    }
    const Node side = SideOfUses(instruction, node);
    if (side == kNoNode || !held_.contains(&instruction)) return false;
    llvm::BasicBlock& block = *graph_.block(side);
    instruction.moveBefore(block, block.getFirstInsertionPt());
    return true;
  }

  // The innermost side of a branch after `node`, and in its loop, that has all the uses.
  Node SideOfUses(const llvm::Instruction& instruction, Node node) const {
    llvm::SmallVector<Node, 8> uses;
    for (const llvm::Use& use : instruction.uses()) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      uses.push_back(graph_.node(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent()));
      if (uses.back() == kNoNode || sides_[uses.back()] <= node) return kNoNode;
    }
    if (uses.empty()) return kNoNode;
    Node side = sides_[*std::ranges::min_element(uses)];
    for (int depth = 0; side > node && depth < kMaxDepth; ++depth) {
      if (regions_.region(side) == regions_.region(node) &&
          llvm::all_of(uses, [&](Node use) { return graph_.Dominates(side, use); })) {
        return side;
      }
      side = sides_[graph_.immediate_dominator(side)];
    }
    return kNoNode;
  }

  const FlowGraph& graph_;
  const ConvergenceRegions regions_;
  std::vector<Node> sides_;  // the first block of the innermost side around each block, or 0
  Registers registers_;
  // For each instruction that may move, the registers that stay in use if it does, along with those
  // of its operands that may.
  InstructionMap<float> held_;
  llvm::DenseSet<const llvm::Value*> read_across_lanes_;
};

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (function.empty() || &function.front() == &function.back()) continue;
    const FlowGraph graph(function);
    changed |= Sinker(graph).Run();
  }
  return ChangedIf(changed);
}

}  // namespace
}  // namespace weft::sink

namespace weft::passes {

const Pass& Sink() {
  static constexpr Pass kPass = {
      .name = "sink",
      .summary = "Move arithmetic into the side of a branch that needs it",
      .invalidates = {Property::kStructured},
      .run = sink::Run,
  };
  return kPass;
}

}  // namespace weft::passes
