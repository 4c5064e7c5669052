// Reads DXC's command line, with weft's additions. The flags are listed in command_line.td.

#ifndef PIPELINE_FLAGS_COMMAND_LINE_H_
#define PIPELINE_FLAGS_COMMAND_LINE_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/core/options.h"
#include "pipeline/flags/run_options.h"

namespace weft {

// Where the results go. An empty path means that one is not wanted, and "-" is standard output.
struct Outputs {
  std::string binary;               // -Fo
  std::string assembly;             // -Fc
  std::string header;               // -Fh
  std::string header_variable;      // -Vn
  std::string diagnostics;          // -Fe
  std::string reflection;           // -Fre
  std::string preprocessed;         // -P, -Fi
  std::string depfile;              // -M, -MD, -MF
  std::string depfile_target;       // -MT
  bool phony_dependencies = false;  // -MP
  bool show_includes = false;       // -H
};

bool NamesStandardOutput(const Outputs& outputs);

// True for -P, and for -M on its own.
bool NeedsOnlyPreprocessor(const Outputs& outputs);

// Whether no flag says what to do with the compiled module.
bool NamesNoResult(const Outputs& outputs);

// As they were written.
struct CacheOptions {
  std::optional<std::string> folder;
  std::optional<std::string> size;
};

struct CommandLine {
  Options options;
  RunOptions run;
  DiagnosticStyle diagnostics;
  Outputs outputs;
  CacheOptions cache;
  std::vector<std::string> inputs;
  std::vector<std::string> argument_files;  // the response files and the list that it came from
  std::vector<std::string> ignored;         // why, for each argument that is
  bool help = false;
  bool help_hidden = false;
  bool version = false;
};

// The paths of all the files that would be written.
std::vector<llvm::StringRef> OutputPaths(const CommandLine& command_line);

// Arguments, and the files that they were read from.
struct Words {
  std::vector<std::string> arguments;
  std::vector<std::string> files;
};

// Response files must have been expanded. An error is one sentence for the user.
llvm::Expected<CommandLine> ParseCommandLine(llvm::ArrayRef<std::string> arguments);
llvm::Expected<CommandLine> ParseCommandLine(const Words& words);

// The same where only flags that make up Options may appear, as in Options::arguments.
llvm::Expected<Options> ParseOptions(llvm::ArrayRef<std::string> arguments);

// Takes apart each argument that is a flag, a space and its values, as "-HV 2021" is. Parsing does
// this too.
std::vector<std::string> SeparateValues(llvm::ArrayRef<std::string> arguments);

// Splits a line at spaces outside double quotes. A backslash is special only before a quote, so
// Windows paths need no escapes. A quote that is not closed is an error.
llvm::Expected<std::vector<std::string>> SplitArguments(llvm::StringRef line);

// Replaces each `@FILE` with the arguments in that file, where `#` starts a line of comment.
llvm::Expected<Words> ExpandResponseFiles(llvm::ArrayRef<std::string> arguments);

struct FlagDescription {
  llvm::StringRef group;
  llvm::StringRef name;  // "-T"
  std::string usage;     // "-T PROFILE"
  llvm::StringRef help;
  bool hidden = false;  // one of DXC's that weft ignores or refuses
};

// The flags, group by group, for the help, the manual page and shell completion.
std::vector<FlagDescription> DescribeFlags();

}  // namespace weft

#endif  // PIPELINE_FLAGS_COMMAND_LINE_H_
