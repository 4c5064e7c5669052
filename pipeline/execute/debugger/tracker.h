// Follows a simulation in the source's terms: where each thread of the workgroup is, and what its
// variables hold. It only looks on.
//
//   while (const sim::Wave* wave = tracker.Next()) {
//     if (tracker.arrival() == Arrival::kLine) ...
//     tracker.Execute();
//   }

#ifndef PIPELINE_EXECUTE_DEBUGGER_TRACKER_H_
#define PIPELINE_EXECUTE_DEBUGGER_TRACKER_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "pipeline/execute/debugger/source.h"
#include "pipeline/execute/debugger/value.h"
#include "pipeline/execute/sim/simulation.h"

namespace weft::debugger {

using sim::Thread;

enum class Arrival : uint8_t {
  kNone,
  kReturn,  // to the middle of a line, from a call
  kLine,    // at its start, or again after a round of a loop that is all on that line
};

class Tracker {
 public:
  Tracker(Source& source, sim::Simulation& simulation)
      : source_(source), simulation_(simulation), machine_(simulation.machine()) {}

  // As the simulation's own.
  const sim::Wave* Next();
  void Execute();
  // What the next instruction is to the lanes that run it.
  Arrival arrival() const { return arrival_; }

  // At the thread's last stop, or else at this instruction; outermost first. A thread that has not
  // started has none.
  std::vector<Frame> Frames(const Thread& thread, const Instruction* at = nullptr) const;
  size_t Depth(const Thread& thread) const;
  // How many calls it is in that were not inlined.
  size_t Calls(const Thread& thread) const { return StateOf(thread).calls.size(); }
  bool HasEnded(const Thread& thread) const { return StateOf(thread).has_ended; }

  std::vector<NamedValue> Locals(const Thread& thread, const Frame& frame) const;
  // Resources, groupshared and static variables, and the stage's inputs and outputs.
  std::vector<NamedValue> Globals(const Thread& thread) const;
  // One of those, a member of a constant buffer, or $thread, $wave, $lane, $x or $y.
  std::optional<Value> Find(const Thread& thread, const Frame* frame, llvm::StringRef name) const;
  // The variable that the next instruction gives a value in this thread, or nothing.
  llvm::StringRef Assigned(Thread& thread) const;
  llvm::StringRef NameOf(const sim::Object& object) const;

 private:
  // The scalars of a variable from `first` on are in memory.
  struct Home {
    uint64_t first;
    Cell pointer;
    const Type* type;
  };

  struct Contents {
    std::vector<Cell> cells;  // those beyond the end are unset
    llvm::SmallVector<Home, 1> homes;
  };

  // The line that a frame is on.
  struct Level {
    size_t depth;
    Id call;  // the DebugInlinedAt
    Line line;
    llvm::SmallVector<const Instruction*, 4> passed;  // landmarks, since the line began
  };

  struct State {
    const Site* site = nullptr;
    llvm::SmallVector<const Site*, 0> calls;
    llvm::SmallVector<Level, 2> levels;
    llvm::DenseMap<std::pair<Id, Id>, Contents> variables;  // by variable and DebugInlinedAt
    bool has_ended = false;
  };

  const State& StateOf(const Thread& thread) const { return states_[thread.position]; }
  // What a variable holds before it is described. Only with steps is that sure to be nothing.
  Cell Unset() const { return {.undefined = source_.HasSteps() ? 1 : kUnavailable}; }
  Arrival Arrive(const Thread& thread, const Instruction& at);
  void Describe(Thread& thread, const Instruction& at);
  std::optional<Value> ValueOf(const Thread& thread, Id variable, Id call) const;
  Value ValueIn(const Thread& thread, size_t object) const;
  bool IsLocal(const sim::Object& object) const;

  Source& source_;
  sim::Simulation& simulation_;
  sim::Machine& machine_;
  uint64_t groups_ = 0;        // that have started
  std::vector<State> states_;  // by position
  const sim::Wave* wave_ = nullptr;
  Arrival arrival_ = Arrival::kNone;
};

}  // namespace weft::debugger

#endif  // PIPELINE_EXECUTE_DEBUGGER_TRACKER_H_
