// One compilation as a command line asks for it. Its results are plain data, which a batch can
// share between jobs and a cache can keep; nothing here prints or writes them.

#ifndef TOOLS_DRIVER_COMPILE_H_
#define TOOLS_DRIVER_COMPILE_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pipeline/core/unit.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/flags/run_options.h"
#include "pipeline/run/runner.h"

namespace weft::driver {

struct Compilation {
  ExitStatus status = ExitStatus::kDone;
  std::vector<uint32_t> binary;
  std::string text;    // instead of a binary: the preprocessed source, or the unit as text
  std::string report;  // the page of --report

  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> messages;  // those, as RenderMessages() gives them

  std::vector<std::string> dependencies;  // the files that were read, the input first
  std::set<std::string> lookups;          // in a session: every path that was tried, found or not
  bool is_repeatable = true;              // whether its flags and lookups alone decide it
};

// What the caller has in place of the disk.
struct Host {
  std::optional<std::string> source;  // the input's bytes
  bool source_is_hlsl = false;        // whatever its name
  FileReader read_file;               // for includes
  Memo* memo = nullptr;
};

// The command line must have one input. With `catch_faults`, a crash gives ExitStatus::kFault.
Compilation Compile(const CommandLine& command_line, Host host = {});

// Only preprocesses, whatever the command line asks for. The text is a digest of the tokens and of
// where they stand.
Compilation DigestTokens(const CommandLine& command_line, Host host = {});

// For a command that goes on with the unit, and so gets neither a binary nor text.
Compilation RunPipeline(Unit& unit, const CommandLine& command_line, Observers observers = {});

// A compilation that has only this error, which is about no source.
Compilation Failure(ExitStatus status, std::string reason, const DiagnosticStyle& style);

// The command line's style, with the question of colour settled.
DiagnosticStyle StyleOfDiagnostics(const CommandLine& command_line);

// A message that is about no source, in that style.
std::string Message(const CommandLine& command_line, Severity severity, std::string text);

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_COMPILE_H_
