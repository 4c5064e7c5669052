// What `weft sim`, `weft run` and `weft debug` share: from the command line to a job, and on to the
// verdict.

#ifndef TOOLS_WEFT_JOB_COMMAND_H_
#define TOOLS_WEFT_JOB_COMMAND_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/core/unit.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/execute/sim/sim.h"
#include "tools/weft/command.h"
#include "tools/weft/job_flags.h"

namespace weft {

// A module to run, and the unit whose diagnostics say what went wrong.
struct Runnable {
  ExitStatus status = ExitStatus::kDone;
  Unit unit;
  bool has_added_lines = false;
};

// Loads or compiles the input. `arguments` are those that gave the command line.
Runnable BuildRunnable(const Arguments& arguments, const CommandLine& command_line,
                       const JobFlags& flags);

// With its resources filled.
llvm::Expected<Job> PrepareJob(const Runnable& runnable, const JobFlags& flags, uint32_t wave);

// Writes the pictures, and checks the results or else prints them.
llvm::Error JudgeJob(Job& job, const JobFlags& flags, llvm::raw_ostream& out);

// As errors, with their notes.
void AddFindings(llvm::Expected<std::vector<sim::Finding>> findings, Unit& unit);

// All of that, around `run`, for each wave size. `run` adds what went wrong to the unit.
ExitStatus RunJobCommand(llvm::StringRef command, Arguments& arguments, const JobFlags& flags,
                         llvm::function_ref<void(Job&, Unit&, llvm::raw_ostream&)> run);

}  // namespace weft

#endif  // TOOLS_WEFT_JOB_COMMAND_H_
