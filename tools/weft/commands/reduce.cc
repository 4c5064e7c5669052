// `weft reduce`: shrinks an input that goes wrong.

#include "tools/reduce/reduce.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/weft/command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft reduce [FLAGS] FILE [--sim SIM-FLAGS... | -- COMMAND...]

Shrinks HLSL, LLVM IR or a saved unit for as long as it goes wrong in the same way. FLAGS are those
of the compilation, and:

  -o OUTPUT         the smallest case so far; by default, sky.hlsl gives sky.reduced.hlsl
  --timeout=N       seconds for each program; by default, ten times what the first try took
  --sim SIM-FLAGS   wrong means that `weft sim` gives other results than at -O0
  -- COMMAND        wrong means that the command fails, with the same status; in it, {} is the
                    input, and {spv} its binary
  (neither)         wrong means that the compilation fails, with the same message

Examples:
  weft reduce -T cs_6_5 scan.hlsl --pipeline=mine.lua --sim --wave=4 --set In=1..8
  weft reduce weft-fault-5ca1ab1e.weft
)";

std::string DefaultOutput(llvm::StringRef input) {
  const llvm::StringRef extension = llvm::sys::path::extension(input);
  const llvm::StringRef text = extension == ".bc"    ? ".ll"
                               : extension == ".spv" ? ".spvasm"
                                                     : extension;
  return (input.drop_back(extension.size()) + ".reduced" + text).str();
}

// Without the expectations, which a smaller shader would miss for no fault of the compiler's.
std::vector<std::string> WithoutExpectations(std::vector<std::string> words) {
  Arguments arguments({.arguments = std::move(words)});
  arguments.TakeValues("--expect");
  arguments.TakeValues("--expects");
  return arguments.rest();
}

ExitStatus Run(Arguments& given) {
  std::vector<std::string> words = given.rest();
  llvm::Expected<Test> test = Test::Take(words);
  if (!test) return Fail(ExitStatus::kBadUsage, test.takeError());
  if (test->kind == Test::Kind::kSimulation) test->words = WithoutExpectations(test->words);

  Arguments arguments({std::move(words), given.response_files()});
  const std::optional<std::string> chosen = arguments.TakeValue("-o");
  Workshop workshop;
  if (!llvm::to_integer(arguments.TakeValue("--timeout").value_or("0"), workshop.timeout_seconds)) {
    return Fail(ExitStatus::kBadUsage, "'--timeout' takes a whole number of seconds");
  }
  llvm::Expected<CommandLine> command_line = arguments.AsCompilation("reduce");
  if (!command_line) return Fail(ExitStatus::kBadUsage, command_line.takeError());
  const std::string output = chosen.value_or(DefaultOutput(command_line->inputs.front()));
  llvm::Error error = workshop.Open();
  if (!error) error = weft::Reduce(*command_line, *test, output, workshop);
  if (error) return Fail(ExitStatus::kBadInput, std::move(error));
  llvm::outs() << "wrote " << output << "\n";
  return ExitStatus::kDone;
}

}  // namespace

const Command& Reduce() {
  static constexpr Command kCommand = {.name = "reduce",
                                       .summary = "Shrink an input while a test still fails",
                                       .help = kHelp,
                                       .run = Run};
  return kCommand;
}

}  // namespace weft::commands
