// Replaces a loop whose trips constants decide by a copy of each iteration:
//
//   for (i = 0; i < 2; ++i) f(i);    =>    f(0); f(1);
//
// It does so where `hlsl.immediate` needs a constant that the loop computes, for [unroll], and for
// any other loop that would hardly grow. A loop marked [unroll(n)] whose trips are not known runs n
// iterations at a time. What does not fit the limit, or holds a loop that stays, stays a loop, with
// its hint for the driver.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "passes/unroll/copies.h"
#include "passes/unroll/iteration.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/hints.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/promote.h"

namespace weft::unroll {
namespace {

constexpr int64_t kDefaultLimit = 250000;
constexpr int64_t kMaxTrips = 4096;
constexpr int64_t kMaxUnaskedTrips = 16;
constexpr int64_t kMaxPartialCost = 512;
// A header, a continue target and a merge block, which Iteration::cost() leaves out.
constexpr int64_t kLoopCost = 4;
// A round unrolls the innermost loops that it can.
constexpr int kMaxRounds = 24;

constexpr PassOption kOptions[] = {
    {"required-only", "unroll only where an operand must become a constant", false},
    {"limit", "the most instructions that the copies in one function may have", kDefaultLimit},
};

// The headers of the loops that compute an operand of `hlsl.immediate`, through local arrays too.
std::vector<bool> FindRequired(llvm::Function& function, const FlowGraph& graph) {
  std::vector<bool> required(graph.size());
  llvm::SmallSetVector<llvm::Instruction*, 16> slice;
  for (llvm::Instruction& instruction : InstructionsOf(function)) {
    if (IsOperation(&instruction, IrOp::kImmediate)) slice.insert(&instruction);
  }
  const auto add = [&](auto values) {
    for (llvm::Value* value : values) {
      if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value)) slice.insert(instruction);
    }
  };
  for (size_t i = 0; i < slice.size(); ++i) {
    llvm::Instruction* instruction = slice[i];
    if (llvm::isa<llvm::PHINode>(instruction))
      required[graph.node(instruction->getParent())] = true;
    add(instruction->operand_values());
    if (llvm::isa<llvm::AllocaInst, llvm::GetElementPtrInst>(instruction))
      add(instruction->users());
  }
  return required;
}

std::optional<LoopBody> BodyOf(const FlowGraph& graph, const ConvergenceRegions& regions,
                               Node header) {
  LoopBody body;
  for (const Node node : regions.Blocks(header)) {
    llvm::BasicBlock* block = graph.block(node);
    for (const Node to : graph.successors(node)) {
      if (to <= node && to > header && !graph.IsBackEdge(node, to)) return std::nullopt;
    }
    if (block->hasAddressTaken() ||
        !llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst, llvm::UnreachableInst>(
            block->getTerminator())) {
      return std::nullopt;
    }
    body.blocks.push_back(block);
    body.members.insert(block);
    if (node != header && regions.IsHeader(node)) body.inner_headers.insert(block);
  }
  return body;
}

// About how many SPIR-V instructions the loop needs as it is.
int64_t RolledCost(const LoopBody& body) {
  return Iteration::Any(body).cost() + llvm::range_size(body.header()->phis()) + kLoopCost;
}

// Copies of such a loop make much code and save next to nothing, so that is left to the driver.
bool HoldsLastingLoop(const FlowGraph& graph, const LoopBody& body) {
  return llvm::any_of(body.inner_headers, [&](const llvm::BasicBlock* header) {
    return !LoopHintOf(graph, graph.node(header)).unroll;
  });
}

class Unroller {
 public:
  Unroller(llvm::Function& function, const PassArguments& arguments, bool has_immediates)
      : function_(function),
        has_immediates_(has_immediates),
        required_only_(arguments.Bool("required-only")),
        room_(arguments.Int("limit")),
        patience_(8 * std::min<int64_t>(room_, INT32_MAX)) {}

  bool Run() {
    // The markers of an earlier `structurize` would keep its loops from being copied.
    bool changed = has_immediates_ && RemoveMergeMarkers(function_);
    changed |= RemoveUnreachableBlocks(function_);
    for (int round = 0; round < kMaxRounds; ++round) {
      changed |= SplitAtRegionExits(function_);
      left_for_later_ = false;
      if (!Round()) break;
      changed = true;
      RemoveUnreachableBlocks(function_);
      if (!spills_.empty()) spills_.MakePhis(FlowGraph(function_));
      CleanUp(function_);
      if (!left_for_later_) break;
    }
    return changed;
  }

 private:
  bool Round() {
    const FlowGraph graph(function_);
    RetireLoopTokens(graph);
    const ConvergenceRegions regions(graph);
    const std::vector<Node> headers = regions.Headers();
    if (headers.size() == 1) return false;
    std::vector<bool> required =
        has_immediates_ ? FindRequired(function_, graph) : std::vector<bool>(graph.size());
    std::vector<bool> changed(graph.size());  // in that region
    std::vector<bool> holds_loop(graph.size());
    for (const Node header : llvm::reverse(llvm::drop_begin(headers))) {
      const LoopHint hint = required_only_ ? LoopHint{.keep = true} : LoopHintOf(graph, header);
      const bool asked = required[header] || (hint.unroll && !hint.keep);
      const Node parent = regions.parent(header);
      if (changed[header]) {
        left_for_later_ |= asked || !hint.keep;
      } else if (asked || (!hint.keep && !holds_loop[header])) {
        const std::optional<LoopBody> body = BodyOf(graph, regions, header);
        const bool outer_asked = parent != 0 && LoopHintOf(graph, parent).unroll;
        const bool grows = required[header] || (asked && body && !HoldsLastingLoop(graph, *body));
        changed[header] =
            body && (TryFully(*body, grows) ||
                     (grows && !required[header] && !outer_asked && TryPartly(*body, hint)));
        // Its trips may be known once the loops before and around it are gone.
        if (!changed[header]) {
          left_for_later_ |= asked;
          if (required[header]) required[parent] = true;
        }
      }
      (changed[header] ? changed : holds_loop)[parent] = true;
    }
    return changed[0];
  }

  bool TryFully(const LoopBody& body, bool asked) {
    llvm::SmallVector<Iteration, 4> iterations;
    if (!iterations.emplace_back(Iteration::First(body)).decides_a_branch()) return false;
    const int64_t most = asked ? room_ : std::min(room_, RolledCost(body) * 5 / 4);
    int64_t cost = 0;
    for (int64_t trips = 0;; ++trips) {
      const Iteration& iteration = iterations.back();
      cost += iteration.cost();
      if (asked) patience_ -= iteration.work();
      if (cost > most || (asked && patience_ < 0)) return false;
      if (!iteration.repeats()) break;
      if (trips == (asked ? kMaxTrips : kMaxUnaskedTrips) || !iteration.decides_a_branch()) {
        return false;
      }
      iterations.push_back(iteration.Next());
    }
    room_ -= cost;
    UnrollFully(body, iterations, spills_);
    return true;
  }

  bool TryPartly(const LoopBody& body, const LoopHint& hint) {
    if (hint.count < 2 || hint.keep) return false;
    const int64_t cost = RolledCost(body) * hint.count;
    if (cost > std::min(room_, kMaxPartialCost)) return false;
    room_ -= cost;
    UnrollPartly(body, hint.count, spills_);
    return true;
  }

  llvm::Function& function_;
  const bool has_immediates_;
  const bool required_only_;
  int64_t room_;      // for copies
  int64_t patience_;  // for instructions looked at, also in loops that stay
  bool left_for_later_ = false;
  Spills spills_;
};

Outcome Run(Unit& unit, const PassArguments& arguments) {
  const auto is_immediate = [](const llvm::Function& function) {
    return !function.use_empty() && IsOperation(&function, IrOp::kImmediate);
  };
  const bool has_immediates = llvm::any_of(*unit.ir, is_immediate);
  if (arguments.Bool("required-only") && !has_immediates) return Outcome::kUnchanged;
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (function.isDeclaration() || &function.front() == &function.back()) continue;
    changed |= Unroller(function, arguments, has_immediates).Run();
  }
  return ChangedIf(changed);
}

Flaw Verify(const Unit& unit) {
  const PassArguments required = {{{"required-only", true}, {"limit", kDefaultLimit}}};
  return FindLeftover(
      unit, [](llvm::Instruction& it) { return IsOperation(&it, IrOp::kImmediate); },
      [&](Unit& copy) { Run(copy, required); });
}

}  // namespace
}  // namespace weft::unroll

namespace weft::passes {

const Pass& Unroll() {
  static constexpr std::string_view kIncludes[] = {"promote-variables"};
  static constexpr Pass kPass = {
      .name = "unroll",
      .summary = "Unroll loops that ask for it, that compute an immediate, or that are tiny",
      .options = unroll::kOptions,
      .provides = {Property::kUnrolled},
      .invalidates = {Property::kReducible, Property::kStructured},
      .includes = kIncludes,
      .verify = unroll::Verify,
      .run = unroll::Run,
  };
  return kPass;
}

}  // namespace weft::passes
