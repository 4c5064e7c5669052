#include "pipeline/analysis/verify_flow.h"

#include <deque>
#include <optional>
#include <string>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

using Fault = std::optional<std::string>;

Fault At(const llvm::BasicBlock& block, const llvm::Twine& what) {
  return ("block " + BlockName(block) + " of @" + block.getParent()->getName() + " " + what).str();
}

Fault FirstFault(llvm::Module& module, Fault (*verify)(llvm::Function&)) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (Fault fault = verify(function)) return fault;
  }
  return std::nullopt;
}

Fault CheckTokens(llvm::Function& function) {
  const FlowGraph graph(function);
  const ConvergenceRegions regions(graph);
  for (Node node = 0; node < graph.size(); ++node) {
    const llvm::BasicBlock& block = *graph.block(node);
    // A block may start in a region and end outside it, so only a latch or header is surely inside.
    const Node loop = regions.region(node);
    const bool in_cycle = loop != 0 && llvm::is_contained(graph.successors(node), loop);
    for (const llvm::Instruction& instruction : block) {
      if (!NeedsToken(instruction)) continue;
      const auto* token = llvm::dyn_cast_or_null<llvm::Instruction>(
          ConvergenceToken(llvm::cast<llvm::CallBase>(instruction)));
      if (token == nullptr) return At(block, "has a convergent call without a token");
      const Node definition = graph.node(token->getParent());
      if ((in_cycle || node == loop) && !graph.Dominates(loop, definition)) {
        return At(block, "has a convergent call whose token comes from outside its loop");
      }
    }
  }
  return std::nullopt;
}

Fault CheckTerminator(const llvm::BasicBlock& block) {
  const llvm::Instruction* last = block.getTerminator();
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(last)) {
    if (branch->isConditional() && branch->getSuccessor(0) == branch->getSuccessor(1)) {
      return At(block, "ends in a conditional branch whose labels are the same");
    }
  } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(last)) {
    const unsigned width = choice->getCondition()->getType()->getIntegerBitWidth();
    if (width != 32 && width != 64) {
      return At(block, "ends in a switch on i" + llvm::Twine(width) + ", not on i32 or i64");
    }
    if (choice->getNumCases() > kMaxSwitchCases) return At(block, "has too many cases");
  } else if (!llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(last)) {
    return At(block, llvm::Twine("ends in `") + last->getOpcodeName() + "`");
  }
  return std::nullopt;
}

Fault CheckReducible(llvm::Function& function) {
  const FlowGraph graph(function);
  for (const llvm::BasicBlock& block : function) {
    if (Fault fault = CheckTerminator(block)) return fault;
  }
  const Node entry = graph.FindIrreducibleEntry();
  if (entry == kNoNode) return std::nullopt;
  return At(*graph.block(entry), "is one of several entries to a cycle");
}

// Reads the blocks in order, as a driver does, and gives each the construct that it is in.
class StructureChecker {
 public:
  Fault Check(const llvm::Function& function) {
    places_[&function.getEntryBlock()] = {.construct = &constructs_.emplace_back()};
    for (const llvm::BasicBlock& block : function) {
      if (Fault fault = CheckBlock(block)) return fault;
    }
    for (const Construct& construct : constructs_) {
      if (construct.loop == &construct && !construct.has_back_edge &&
          !llvm::pred_empty(construct.marker.continue_target)) {
        return At(*construct.header, "heads a loop without a back edge");
      }
    }
    return std::nullopt;
  }

 private:
  struct Construct {
    const llvm::BasicBlock* header = nullptr;
    MergeMarker marker;
    Construct* loop = nullptr;    // the innermost, which may be this
    Construct* choice = nullptr;  // the innermost switch in that loop
    unsigned depth = 0;
    bool has_back_edge = false;
  };
  enum class Role : uint8_t { kPlain, kCase, kDeclared };
  struct Place {
    Construct* construct = nullptr;
    Role role = Role::kPlain;
    bool read = false;
  };

  Fault CheckBlock(const llvm::BasicBlock& block) {
    const auto place = places_.find(&block);
    if (place == places_.end()) return At(block, "comes before every block that leads to it");
    place->second.read = true;
    Construct* around = place->second.construct;
    if (Fault fault = CheckTerminator(block)) return fault;
    const std::optional<MergeMarker> marker = MergeMarkerOf(block);
    if (llvm::count_if(block, IsMergeMarker) != (marker ? 1 : 0)) {
      return At(block, "has a merge marker that is malformed or not next to the terminator");
    }
    if (marker) {
      if (Fault fault = Open(block, *marker, around)) return fault;
      around = &constructs_.back();
    }

    const llvm::Instruction* last = block.getTerminator();
    const bool selects = marker && marker->continue_target == nullptr;
    const bool switches = llvm::isa<llvm::SwitchInst>(last);
    if (selects && !switches && last->getNumSuccessors() != 2) {
      return At(block, "has a selection merge but no choice to make");
    }
    unsigned ways_on = 0;
    for (const llvm::BasicBlock* target : llvm::successors(&block)) {
      if (switches ? target == around->marker.merge : IsExit(*around, target)) continue;
      ++ways_on;
      if (Fault fault = Follow(block, *target, *around, switches)) return fault;
    }
    if (!selects && (switches || ways_on > 1)) return At(block, "branches without a merge marker");
    return std::nullopt;
  }

  Fault Open(const llvm::BasicBlock& header, const MergeMarker& marker, Construct* around) {
    Construct& construct = constructs_.emplace_back(
        Construct{&header, marker, around->loop, around->choice, around->depth + 1});
    if (construct.depth > kMaxConstructDepth) return At(header, "is nested too deeply");
    if (!places_.try_emplace(marker.merge, Place{around, Role::kDeclared}).second) {
      return At(header, "names " + BlockName(*marker.merge) + ", which is not its own, as merge");
    }
    if (marker.continue_target == nullptr) {
      if (llvm::isa<llvm::SwitchInst>(header.getTerminator())) construct.choice = &construct;
      return std::nullopt;
    }
    construct.loop = &construct;
    construct.choice = nullptr;
    if (marker.continue_target != &header &&
        !places_.try_emplace(marker.continue_target, Place{&construct, Role::kDeclared}).second) {
      return At(header, "names " + BlockName(*marker.continue_target) +
                            ", which is not its own, as continue target");
    }
    return std::nullopt;
  }

  static bool IsExit(const Construct& from, const llvm::BasicBlock* target) {
    if (target == from.marker.merge) return true;
    if (from.choice != nullptr && target == from.choice->marker.merge) return true;
    if (from.loop == nullptr || target == from.loop->header) return false;
    return target == from.loop->marker.merge || target == from.loop->marker.continue_target;
  }

  Fault Follow(const llvm::BasicBlock& from, const llvm::BasicBlock& to, Construct& around,
               bool is_case) {
    if (&to == around.header && around.loop == &around) {
      if (around.has_back_edge) return At(from, "has a second back edge to " + BlockName(to));
      around.has_back_edge = true;
      if (places_.lookup(around.marker.continue_target).read) return std::nullopt;
      return At(from, "has a back edge but is not in the continue construct");
    }
    const auto [place, is_new] =
        places_.try_emplace(&to, Place{&around, is_case ? Role::kCase : Role::kPlain});
    if (is_new) return std::nullopt;
    const Place& known = place->second;
    if (known.read) return At(from, "branches back to " + BlockName(to) + ", which heads no loop");
    if (known.role == Role::kCase && known.construct == &around) return std::nullopt;
    if (known.role == Role::kPlain) return At(to, "joins branches but is no merge block");
    return At(from, "leaves its construct for " + BlockName(to));
  }

  std::deque<Construct> constructs_;
  llvm::DenseMap<const llvm::BasicBlock*, Place> places_;
};

}  // namespace

Fault VerifyTokens(llvm::Module& module) { return FirstFault(module, CheckTokens); }

Fault VerifyReducible(llvm::Module& module) { return FirstFault(module, CheckReducible); }

Fault VerifyStructured(llvm::Module& module) {
  return FirstFault(module, [](llvm::Function& f) { return StructureChecker().Check(f); });
}

}  // namespace weft
