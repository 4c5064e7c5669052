// A subcommand is one file in commands/, where the build finds it. commands/sim.cc ends with:
//
//   const Command& Sim() {  // in namespace weft::commands
//     static constexpr Command kCommand = {.name = "sim", .summary = "...", .help = kHelp, .run =
//     Run}; return kCommand;
//   }

#ifndef TOOLS_WEFT_COMMAND_H_
#define TOOLS_WEFT_COMMAND_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/flags/run_options.h"

namespace weft {

// What follows a subcommand's name, with response files expanded. A subcommand takes its own flags
// out, and may read the rest as a compilation's.
class Arguments {
 public:
  explicit Arguments(Words words) : words_(std::move(words)) {}

  // Takes out each `name`, and tells whether there was one.
  bool TakeSwitch(llvm::StringRef name);
  // Takes out each `name=VALUE` and `name VALUE`, in one word or two, and gives the values. A
  // number may be joined to a name of one letter, as in -j4. A last word that is `name` stays, to
  // be reported with whatever else is left.
  std::vector<std::string> TakeValues(llvm::StringRef name);
  // The same, giving the last value.
  std::optional<std::string> TakeValue(llvm::StringRef name);

  const std::vector<std::string>& rest() const { return words_.arguments; }
  const std::vector<std::string>& response_files() const { return words_.files; }

  // The rest, as the flags of the process's only compilation, with its one input.
  llvm::Expected<CommandLine> AsCompilation(llvm::StringRef command) const;

 private:
  Words words_;
};

struct Command {
  std::string_view name;
  std::string_view summary;  // one line, for `weft --help`
  std::string_view help;     // for `weft NAME --help`: the usage, the flags and an example
  ExitStatus (*run)(Arguments& arguments) = nullptr;
};

// One for each file of commands/, in alphabetical order. The build generates the definition.
llvm::ArrayRef<const Command*> Commands();

// Gives a compilation the process: its streams, its signal handlers and its exit.
void RunInThisProcess(RunOptions& run);

// Print "weft: error: ..." and return the status.
ExitStatus Fail(ExitStatus status, const llvm::Twine& message);
ExitStatus Fail(ExitStatus status, llvm::Error error);

}  // namespace weft

#endif  // TOOLS_WEFT_COMMAND_H_
