// `weft bisect`: names the pass that breaks a shader.

#include "tools/reduce/bisect.h"

#include <string>
#include <utility>
#include <vector>

#include "tools/weft/command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft bisect [FLAGS] FILE [--sim SIM-FLAGS... | -- COMMAND...]

Names the first pass after which a test fails, and shows what that pass changed. FLAGS are those of
the compilation that goes wrong. The unit after a pass is finished by the stock pipeline at -O0.

  --sim SIM-FLAGS   the test is `weft sim`: its expectations, or else the results of -O0
  -- COMMAND        the test is a command that fails by its exit status; in it, {spv} is the
                    finished binary, and {} the saved unit
  (neither)         the test is that the unit can still be compiled

Examples:
  weft bisect -T cs_6_5 scan.hlsl --pipeline=mine.lua --sim --wave=4 --set In=1..8
  weft bisect -T ps_6_0 sky.hlsl -- ./render_test {spv}
)";

ExitStatus Run(Arguments& arguments) {
  std::vector<std::string> words = arguments.rest();
  llvm::Expected<Test> test = Test::Take(words);
  if (!test) return Fail(ExitStatus::kBadUsage, test.takeError());
  llvm::Expected<CommandLine> command_line =
      ParseCommandLine(Words{words, arguments.response_files()});
  if (!command_line) return Fail(ExitStatus::kBadUsage, command_line.takeError());
  if (command_line->inputs.size() != 1) {
    return Fail(ExitStatus::kBadUsage, "expected one input file; see `weft bisect --help`");
  }
  command_line->run.catch_faults = true;
  Workshop workshop;
  llvm::Error error = workshop.Open();
  if (!error) error = weft::Bisect(*command_line, *test, workshop);
  return error ? Fail(ExitStatus::kBadInput, std::move(error)) : ExitStatus::kDone;
}

}  // namespace

const Command& Bisect() {
  static constexpr Command kCommand = {.name = "bisect",
                                       .summary = "Name the first pass after which a test fails",
                                       .help = kHelp,
                                       .run = Run};
  return kCommand;
}

}  // namespace weft::commands
