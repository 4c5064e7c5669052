// One compilation as a command line asks for it. Its results are plain data, which a batch can
// share between jobs and keep in its cache; nothing here prints or writes them.

#ifndef TOOLS_WEFT_COMPILE_H_
#define TOOLS_WEFT_COMPILE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "pipeline/core/unit.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/flags/run_options.h"

namespace weft {

struct Compilation {
  ExitStatus status = ExitStatus::kDone;
  std::vector<uint32_t> binary;
  std::string text;  // instead of a binary: the preprocessed source, or the unit as text
  std::string diagnostics;
  std::vector<std::string> dependencies;  // the input first
};

// The command line's style, with the question of colour settled.
DiagnosticStyle StyleOfDiagnostics(const CommandLine& command_line);

// The unit is left as the pipeline leaves it, so that a process about to end need not free it.
Compilation CompileUnit(Unit& unit, const CommandLine& command_line);

// Only the preprocessor, whatever the command line asks for.
Compilation PreprocessUnit(Unit& unit, const CommandLine& command_line);

}  // namespace weft

#endif  // TOOLS_WEFT_COMPILE_H_
