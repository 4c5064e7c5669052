// Runs steps on a unit. Before each pass, the unit has the form and the properties that the pass
// declares, or else the error names the pass to run first.

#ifndef PIPELINE_RUN_RUNNER_H_
#define PIPELINE_RUN_RUNNER_H_

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/core/unit.h"
#include "pipeline/flags/run_options.h"
#include "pipeline/run/steps.h"

namespace weft {

// One execution of a pass.
struct PassRun {
  // The label, with the round if that is not the first: "simplify:2 (round 3)".
  std::string Title() const;

  const Step& step;
  llvm::StringRef label;
  unsigned round = 1;  // of the innermost loop
  Outcome outcome = Outcome::kUnchanged;
  double seconds = 0;
};

// Watches a run. Returning false ends it, with ExitStatus::kDone.
class RunObserver {
 public:
  virtual ~RunObserver() = default;
  virtual bool Before(const Unit&, const PassRun&) { return true; }
  // Also after a pass that failed, whose unit may be too broken to print.
  virtual bool After(const Unit&, const PassRun&) { return true; }
};

using Observers = llvm::ArrayRef<RunObserver*>;

// Of the options, this obeys where to start and stop, what to skip, and `verify_each`. Advice names
// the passes in `known`, whose parser also reads a source that the steps would take for IR.
ExitStatus RunSteps(Unit& unit, const Steps& steps, PassList known, const RunOptions& options = {},
                    Observers observers = {});

}  // namespace weft

#endif  // PIPELINE_RUN_RUNNER_H_
