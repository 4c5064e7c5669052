// How to run a pipeline, as opposed to what to compile: where to start and stop, and what to show.

#ifndef PIPELINE_FLAGS_RUN_OPTIONS_H_
#define PIPELINE_FLAGS_RUN_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/Support/raw_ostream.h"

namespace weft {

enum class ExitStatus : uint8_t {
  kDone = 0,
  kBadInput = 1,  // or an unmet expectation
  kBadUsage = 2,
  kFault = 70,  // in weft itself
};

// What a pipeline's script drew on, besides its own text and the unit.
struct ScriptTrace {
  std::vector<std::string> files;  // the other scripts that it loaded
  // Whether it read, wrote or printed anything, or asked for the environment, the time or a random
  // number. If not, another run does the same.
  bool reached_outside = false;
};

// A pass is named as "simplify" or, for its second occurrence, "simplify:2". In the lists a bare
// name means every occurrence, and "all" every pass.
struct RunOptions {
  std::string pipeline;       // the path of a Lua script; the target's stock pipeline if empty
  std::string pipeline_text;  // if not empty, the script itself, and `pipeline` only names it
  // If set, only the parser and these run; see pipeline/run/steps.h. The pipeline lends its Lua
  // passes.
  std::optional<std::string> passes;

  std::string start_after;
  std::string stop_after;
  bool syntax_only = false;  // stops when the source is parsed
  std::vector<std::string> skip;

  std::vector<std::string> print_before;
  std::vector<std::string> print_after;
  std::vector<std::string> print_cfg;
  bool print_changed = false;
  bool verify_each = false;
  bool time_passes = false;
  std::string time_trace;               // the path of a trace to write, or "-" for the log
  unsigned time_trace_granularity = 0;  // in microseconds
  std::string report;                   // the path of an HTML page to write

  // Nothing is printed except to these, and what has no stream is dropped.
  llvm::raw_ostream* log = nullptr;            // --print-* and --time-passes
  llvm::raw_ostream* script_output = nullptr;  // Lua's `print`
  ScriptTrace* script_trace = nullptr;         // filled in, if there is one

  // Turns a crash into ExitStatus::kFault and a reproducer file; see pipeline/debug/faults.h.
  bool catch_faults = false;
  // The folder for that file, or empty for no file. If unset, $WEFT_REPRODUCERS or the temporary
  // one.
  std::optional<std::string> reproducers;
  // The process is there for this run alone: a script may end it, and nothing need be freed.
  bool owns_process = false;
};

enum class DiagnosticFormat : uint8_t { kClang, kMsvc, kSarif };

struct DiagnosticStyle {
  DiagnosticFormat format = DiagnosticFormat::kClang;
  std::optional<bool> color;  // if unset, on a terminal, unless NO_COLOR is set
  bool show_flag = true;      // as in [-Wconversion]
};

}  // namespace weft

#endif  // PIPELINE_FLAGS_RUN_OPTIONS_H_
