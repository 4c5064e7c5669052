// Moves a simulation from stop to stop, forwards and backwards. A run repeats exactly, so going
// back is running again: once to find the moment, and once to reach it. Nothing is recorded.

#ifndef PIPELINE_EXECUTE_DEBUGGER_DEBUGGER_H_
#define PIPELINE_EXECUTE_DEBUGGER_DEBUGGER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/Support/Error.h"
#include "pipeline/execute/debugger/expression.h"
#include "pipeline/execute/debugger/tracker.h"

namespace weft::debugger {

struct Breakpoint {
  int64_t id = 0;
  Line line;
  std::optional<Expression> condition;
  // If not empty, each thread prints this in place of stopping; an expression stands in braces.
  std::string message;
};

struct Stop {
  enum class Reason : uint8_t { kEntry, kStep, kBreakpoint, kFinding, kPause, kEnd };

  Reason reason;
  uint64_t thread = 0;
  int64_t breakpoint = 0;
  std::string text = {};  // the finding, or why the breakpoint's condition has no value
};

class Debugger {
 public:
  enum class Motion : uint8_t { kContinue, kStepIn, kStepOver, kStepOut };

  // The job must be specialized. What the shader prints on the way back is dropped.
  Debugger(Job& job, sim::Settings settings);

  // Runs to the first line. A breakpoint there is the reason.
  Stop Start();
  // Says what Resume() is to do. A step follows one thread, and passes the breakpoints of the
  // others.
  void Move(Motion motion, uint64_t thread);
  // Gives nothing if it has not stopped after so many moments, and may then be called again.
  std::optional<Stop> Resume(uint64_t moments);
  Stop Pause() const;
  // To the line before, without entering calls; or to the last breakpoint or finding.
  Stop StepBack(uint64_t thread);
  Stop ContinueBack();

  const Source& source() const { return source_; }
  const Tracker& tracker() const { return run_->tracker; }
  sim::Simulation& simulation() { return run_->simulation; }
  // Those of the workgroup that runs, and that the settings show.
  std::vector<const Thread*> Threads();
  const Thread* FindThread(uint64_t number);
  bool IsActive(const Thread& thread);
  llvm::Expected<Value> Evaluate(const Expression& expression, const Thread& thread,
                                 const Frame* frame) const;

  std::vector<Breakpoint> breakpoints;
  bool stops_at_findings = true;

 private:
  // A point at which the run can stop: lanes arrive somewhere, or something has been found.
  struct Moment {
    uint64_t number = 0;
    Arrival arrival = Arrival::kNone;
    sim::Lanes lanes;
    std::optional<sim::Finding> finding;
  };

  struct Run {
    Run(Job& job, const sim::Settings& settings, Source& source)
        : simulation(job, settings), tracker(source, simulation) {}

    sim::Simulation simulation;
    Tracker tracker;
    const sim::Wave* next = nullptr;  // whose instruction has not run yet
    size_t findings = 0;              // that have had their moments
    Moment moment;
  };

  void Restart();
  // Returns false at the end.
  bool Advance();
  Stop StopHere(Stop::Reason reason) const;
  // At a finding or a breakpoint; of only one thread if that is given.
  std::optional<Stop> Interruption(std::optional<uint64_t> thread);
  void Log(const Breakpoint& breakpoint, const Thread& thread);
  std::optional<Stop> EndOfStep();
  Stop Rewind(llvm::function_ref<std::optional<Stop>()> stop_here);

  Job& job_;
  sim::Settings settings_;
  Source source_;
  std::vector<std::vector<uint8_t>> first_contents_;  // of each resource
  std::optional<Run> run_;

  Motion motion_ = Motion::kContinue;
  uint64_t thread_ = 0;  // that moves
  size_t depth_ = 0;     // at which it started
  uint64_t groups_ = 0;  // that had started by then
};

}  // namespace weft::debugger

#endif  // PIPELINE_EXECUTE_DEBUGGER_DEBUGGER_H_
