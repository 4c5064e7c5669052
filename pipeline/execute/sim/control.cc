// A wave keeps a stack of tangles: lanes that will run together. A header pushes an empty tangle
// for its merge block, and a loop's another for its continue target. A branch adds its lanes to the
// tangle that waits for its target, or else pushes a new one. Whatever is inside a construct is
// therefore above its merge block on the stack, and has run by the time that the merge block does.
//
//   loop: if (lane odd) break; ...       [merge: 1 3] [continue: -] [body: 0 2]   <- runs next
//
// In a kernel the tangles of a call are kept in the order of block_order.h instead.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/sim/machine.h"
#include "pipeline/execute/sim/races.h"
#include "pipeline/execute/sim/work_graph.h"

namespace weft::sim {
namespace {

using spirv::OperandAt;

class Runner {
 public:
  Runner(Machine& machine, Wave& wave) : machine_(machine), wave_(wave), now_(wave.now) {}

  void Run() {
    machine_.steps += now_.lanes.size();
    if (machine_.steps > machine_.settings.max_steps) {
      const std::string line = LineOf(now_.next);
      machine_.Fail("the shader still runs after " + llvm::Twine(machine_.settings.max_steps) +
                    " steps, in block " + machine_.NameOf(now_.block) +
                    (line.empty() ? "" : " at ") + line + "; --max-steps sets the limit");
    }
    machine_.active = &now_.lanes;
    Execute(*now_.next++);
  }

 private:
  // An instruction that ends the tangle leaves it without lanes.
  void Execute(const Instruction& at) {
    switch (at.opcode) {
      case Op::OpLabel:
        return EnterBlock(at);
      case Op::OpSelectionMerge:
        return Await(at.operands[0]);
      case Op::OpLoopMerge:
        if (wave_.stack.empty() || !Awaits(wave_.stack.back(), at.operands[0]))
          Await(at.operands[0]);
        return Await(at.operands[1]);
      case Op::OpBranch:
        return GoTo(at.operands[0], std::exchange(now_.lanes, {}));
      case Op::OpBranchConditional:
      case Op::OpSwitch:
        return Branch(at);
      case Op::OpFunctionCall:
        return Call(at);
      case Op::OpReturn:
      case Op::OpReturnValue:
        return Return(at);
      case Op::OpUnreachable:
        machine_.Report(Finding::Kind::kUnreachable, at, *now_.lanes.front(),
                        "reaches OpUnreachable");
        [[fallthrough]];
      case Op::OpKill:
      case Op::OpTerminateInvocation:
        for (Thread* thread : std::exchange(now_.lanes, {})) thread->is_killed = true;
        return;
      case Op::OpDemoteToHelperInvocation:
        return Demote(at);
      case Op::OpMemoryBarrier:
        return Fence(at, 1, /*waits=*/false);
      case Op::OpControlBarrier:
        return Barrier(at);
      case Op::OpGroupWaitEvents:
        return WaitForCopies(at);
      case Op::OpFunctionEnd:
        return machine_.Fail("the shader calls a function that has no body");
      case Op::OpFunction:
      case Op::OpFunctionParameter:
      case Op::OpPhi:
      case Op::OpLine:
      case Op::OpNoLine:
      case Op::OpNop:
      case Op::OpLifetimeStart:
      case Op::OpLifetimeStop:
      case Op::OpAssumeTrueKHR:
      case Op::OpBeginInvocationInterlockEXT:
      case Op::OpEndInvocationInterlockEXT:
        return;
      default:
        return Compute(at);
    }
  }

  // What a kernel's instruction asks of other threads. Returns false if it waits for them.
  bool Synchronize(const Instruction& at) {
    if (IsAtomic(at.opcode)) Fence(at, 2, /*waits=*/false);
    if (!IsCollective(at.opcode)) return true;
    if (IsForWorkgroup(at)) {
      Wait(at);
      return false;
    }
    if (now_.lanes.size() != wave_.threads.size()) {
      machine_.Report(Finding::Kind::kDivergentBarrier, at, *now_.lanes.front(),
                      "calls a function of the sub-group that only " +
                          llvm::Twine(now_.lanes.size()) + " of its " +
                          llvm::Twine(wave_.threads.size()) + " threads reach together");
    }
    return true;
  }

  void Compute(const Instruction& at) {
    if (machine_.is_kernel && !Synchronize(at)) return;
    if (ExecuteAcrossLanes(machine_, now_.lanes, at)) return;
    CheckDescriptors(machine_, now_.lanes, at);
    for (const auto execute :
         {ExecuteMemory, ExecuteComposite, ExecuteArithmetic, ExecuteExtended, ExecuteImage}) {
      if (!execute({machine_, *now_.lanes.front(), at})) continue;
      for (Thread* thread : llvm::drop_begin(now_.lanes)) execute({machine_, *thread, at});
      return;
    }
    const auto is_of_graph = [&](Thread* it) {
      return machine_.graph->Execute({machine_, *it, at});
    };
    if (!machine_.graph || !llvm::all_of(now_.lanes, is_of_graph)) machine_.CannotRun(at);
  }

  // "a.hlsl:3": the first line in the rest of the block, or nothing.
  std::string LineOf(const Instruction* it) const {
    for (; it->opcode != Op::OpLabel && it->opcode != Op::OpFunctionEnd; ++it) {
      const Site& site = machine_.debug_info.SiteOf(*it);
      if (site.line != 0) return (site.file + ":" + llvm::Twine(site.line)).str();
    }
    return "";
  }

  void Trace(Id block) const {
    const auto is_shown = [&](const Thread* it) { return machine_.settings.Shows(it->number); };
    if (llvm::none_of(now_.lanes, is_shown)) return;
    std::string lanes(wave_.threads.size(), '.');
    for (const Thread* thread : now_.lanes) lanes[thread->lane] = 'x';
    const std::string line = LineOf(now_.next);
    *machine_.settings.trace << "wave " << wave_.index << " " << lanes << " "
                             << machine_.NameOf(block) << (line.empty() ? "" : " ") << line << "\n";
  }

  // The phis of a block read before any of them writes.
  void EnterBlock(const Instruction& label) {
    now_.block = label.result;
    if (machine_.settings.trace) Trace(label.result);
    llvm::SmallVector<const Instruction*, 8> phis;
    for (const Instruction* it = now_.next;
         it->opcode == Op::OpPhi || it->opcode == Op::OpLine || it->opcode == Op::OpNoLine ||
         it->opcode == Op::OpExtInst;
         ++it) {
      if (it->opcode == Op::OpPhi) phis.push_back(it);
    }
    for (Thread* thread : now_.lanes) {
      llvm::SmallVector<Cell, 16> incoming;
      for (const Instruction* phi : phis) {
        size_t pair = 0;
        while (pair + 2 < phi->operands.size() && phi->operands[pair + 1] != thread->came_from)
          pair += 2;
        llvm::append_range(incoming, machine_.Value(*thread, OperandAt(*phi, pair)));
      }
      const Cell* next = incoming.begin();
      for (const Instruction* phi : phis) {
        for (Cell& cell : machine_.Value(*thread, phi->result)) {
          if (next != incoming.end()) cell = *next++;
        }
      }
    }
  }

  static bool Awaits(const Tangle& tangle, Id block) {
    return tangle.kind == Tangle::Kind::kJoin && tangle.block == block;
  }

  void Await(Id block) {
    if (machine_.is_kernel) return;
    wave_.stack.push_back({{}, &machine_.definitions[block], block, Tangle::Kind::kJoin});
  }

  void GoTo(Id block, Lanes lanes) {
    for (Thread* thread : lanes) thread->came_from = now_.block;
    if (machine_.block_order)
      return Queue(block, machine_.block_order->RankOf(now_.block, block), lanes);
    for (Tangle& tangle : llvm::reverse(wave_.stack)) {
      if (Awaits(tangle, block)) return tangle.lanes.append(lanes);
    }
    wave_.stack.push_back({std::move(lanes), &machine_.definitions[block], block});
  }

  void Queue(Id block, uint32_t rank, const Lanes& lanes) {
    const auto later = llvm::find_if(llvm::reverse(wave_.stack), [&](const Tangle& it) {
      return it.kind == Tangle::Kind::kCall || it.rank >= rank;
    });
    if (later != wave_.stack.rend() && later->rank == rank) return later->lanes.append(lanes);
    wave_.stack.insert(later.base(),
                       {lanes, &machine_.definitions[block], block, Tangle::Kind::kReady, rank});
  }

  Id Target(const Instruction& at, uint64_t selector) const {
    if (at.opcode == Op::OpBranchConditional) return at.operands[selector != 0 ? 1 : 2];
    const uint32_t width = machine_.TypeOf(at.operands[0]).width;
    const size_t words = width == 64 ? 2 : 1;
    for (size_t i = 2; i + words < at.operands.size(); i += words + 1) {
      const uint64_t literal =
          at.operands[i] | (words == 2 ? uint64_t{at.operands[i + 1]} << 32 : 0);
      if ((literal & llvm::maxUIntN(width)) == selector) return at.operands[i + words];
    }
    return at.operands[1];
  }

  // Only lanes with the same selector are sure to stay together, even where they share a case.
  // Those with the first lane's run first.
  void Branch(const Instruction& at) {
    llvm::SmallVector<std::pair<uint64_t, Lanes>, 2> sides;
    for (Thread* thread : std::exchange(now_.lanes, {})) {
      const Cell selector = Step{machine_, *thread, at}.Operand(0)[0];
      machine_.RequireDefined(selector, at, *thread, "branches on");
      auto* side = llvm::find_if(sides, [&](const auto& it) { return it.first == selector.bits; });
      if (side == sides.end()) side = &sides.emplace_back(selector.bits, Lanes());
      side->second.push_back(thread);
    }
    for (auto& [selector, lanes] : llvm::reverse(sides))
      GoTo(Target(at, selector), std::move(lanes));
  }

  void Call(const Instruction& at) {
    const Instruction* callee = &machine_.definitions[at.operands[0]];
    for (const Tangle& tangle : wave_.stack) {
      if (tangle.kind == Tangle::Kind::kCall && tangle.next == now_.next) {
        return machine_.Fail(machine_.NameOf(callee->result) + " is recursive");
      }
    }
    const Instruction* parameter = callee;
    for (size_t index = 1; index < at.operands.size(); ++index) {
      while (parameter->opcode != Op::OpFunctionEnd &&
             (++parameter)->opcode != Op::OpFunctionParameter) {
      }
      for (Thread* thread : now_.lanes) {
        const Step step = {machine_, *thread, at};
        const Row row = step.RowOf(parameter->result);
        if (IsByValue(machine_, *parameter)) {
          CopyBytes(step, row[0], step.Operand(index)[0], step.TypeAt(index).element->size);
        } else {
          row.Assign(step.Operand(index));
        }
      }
    }
    wave_.stack.push_back({{}, now_.next, now_.block, Tangle::Kind::kCall});
    now_.next = callee;
  }

  void Return(const Instruction& at) {
    const Lanes lanes = std::exchange(now_.lanes, {});
    const auto caller = std::ranges::find(wave_.stack.rbegin(), wave_.stack.rend(),
                                          Tangle::Kind::kCall, &Tangle::kind);
    const bool has_caller = caller != wave_.stack.rend();
    if (has_caller) caller->lanes.append(lanes);
    if (!has_caller && machine_.job.entry_point) {
      for (Thread* thread : lanes) CheckOutputs(machine_, *thread);
    }
    if (at.opcode == Op::OpReturn) return;

    for (Thread* thread : lanes) {
      const Step step = {machine_, *thread, at};
      if (has_caller) {
        step.RowOf((caller->next - 1)->result).Assign(step.Operand(0));
        continue;
      }
      const auto result =
          std::ranges::find(machine_.objects, machine_.job.function, &Object::variable);
      Store(step, PointerTo(result - machine_.objects.begin()), step.TypeAt(0),
            machine_.Value(*thread, step.Word(0)));
    }
  }

  // The built-in that says so is volatile.
  void Demote(const Instruction& at) {
    for (Thread* thread : now_.lanes) thread->is_helper = true;
    for (const auto [index, object] : llvm::enumerate(machine_.objects)) {
      if (!object.resource || object.resource->variable.built_in != spv::BuiltIn::HelperInvocation)
        continue;
      Cell yes = {1};
      for (Thread* thread : now_.lanes)
        Store({machine_, *thread, at}, PointerTo(index), *object.resource->variable.type,
              {&yes, 1});
    }
  }

  void Fence(const Instruction& at, size_t semantics, bool waits) {
    if (!machine_.races) return;
    const Step step = {machine_, *now_.lanes.front(), at};
    machine_.races->Fence(now_.lanes, step.Operand(semantics).Unsigned(0), waits);
  }

  bool IsForWorkgroup(const Instruction& at) const {
    return machine_.definitions.Constant(at.operands[0]) != spirv::Word(spv::Scope::Subgroup);
  }

  void Wait(const Instruction& at) {
    wave_.barrier = &at;
    wave_.stack.push_back({std::exchange(now_.lanes, {}), now_.next, now_.block});
  }

  void Barrier(const Instruction& at) {
    Fence(at, 2, IsForWorkgroup(at));
    if (IsForWorkgroup(at)) Wait(at);
  }

  void WaitForCopies(const Instruction& at) {
    using Semantics = spv::MemorySemanticsMask;
    constexpr Semantics kAll =
        Semantics::AcquireRelease | Semantics::WorkgroupMemory | Semantics::CrossWorkgroupMemory;
    if (machine_.races) machine_.races->Fence(now_.lanes, spirv::Word(kAll), IsForWorkgroup(at));
    if (IsForWorkgroup(at)) Wait(at);
  }

  Machine& machine_;
  Wave& wave_;
  Tangle& now_;
};

}  // namespace

bool Schedule(Wave& wave) {
  while (wave.now.lanes.empty()) {
    if (wave.stack.empty() || wave.barrier) return false;
    wave.now = std::move(wave.stack.back());
    wave.stack.pop_back();
    llvm::sort(wave.now.lanes, [](const Thread* a, const Thread* b) { return a->lane < b->lane; });
  }
  return true;
}

void ExecuteNext(Machine& machine, Wave& wave) { Runner(machine, wave).Run(); }

}  // namespace weft::sim
