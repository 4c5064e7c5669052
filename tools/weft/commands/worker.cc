// `weft worker`: Bazel's persistent worker protocol, in its JSON form. Each request is one
// compilation, and nothing is kept from one to the next.

#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/load.h"
#include "pipeline/support/files.h"
#include "tools/weft/command.h"
#include "tools/weft/compile.h"
#include "tools/weft/outputs.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft worker --persistent_worker
       weft worker @FILE

What weft's Bazel rules run. The first form answers Bazel's work requests, one line of JSON each,
until standard input ends. The second compiles once, for when Bazel uses no worker. Each of a
request's arguments is a line of that response file.

Example:
  echo '{"arguments": ["-T cs_6_5", "-Fo blur.spv", "blur.hlsl"]}' | weft worker --persistent_worker
)";

std::string Normalized(llvm::SmallString<128> path) {
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

// A worker runs outside Bazel's sandbox, so it hides for itself the files that were not declared.
FileReader ReaderOfInputs(const llvm::json::Array* inputs) {
  if (inputs == nullptr) return nullptr;
  llvm::StringSet<> declared;
  for (const llvm::json::Value& input : *inputs) {
    if (const llvm::json::Object* fields = input.getAsObject()) {
      declared.insert(Normalized(fields->getString("path").value_or("")));
    }
  }
  return [declared = std::move(declared)](llvm::StringRef path) -> std::optional<std::string> {
    if (!declared.contains(Normalized(path))) return std::nullopt;
    return llvm::expectedToOptional(ReadFile(path));
  };
}

ExitStatus CompileOnce(llvm::ArrayRef<std::string> words, FileReader reader,
                       llvm::raw_ostream& messages) {
  const auto refuse = [&](const llvm::Twine& reason) {
    messages << "weft: error: " << reason << "\n";
    return ExitStatus::kBadUsage;
  };
  llvm::Expected<CommandLine> command_line = ParseCommandLine(words);
  if (!command_line) return refuse(llvm::toString(command_line.takeError()));
  if (command_line->inputs.size() != 1) return refuse("expected one input file");
  if (command_line->inputs.front() == "-" || NamesStandardOutput(command_line->outputs) ||
      !command_line->run.stop_after.empty()) {
    return refuse("a worker cannot use standard input or output");
  }
  command_line->run.log = command_line->run.script_output = &messages;
  Unit unit = LoadUnit(command_line->inputs.front(), command_line->options);
  unit.read_file = std::move(reader);
  return WriteOutputs(CompileUnit(unit, *command_line), *command_line, messages);
}

llvm::Error Answer(llvm::StringRef line) {
  llvm::Expected<llvm::json::Value> request = llvm::json::parse(line);
  if (!request) return request.takeError();
  std::vector<std::string> lines;
  int64_t id = 0;
  llvm::json::Path::Root root("request");
  llvm::json::ObjectMapper fields(*request, root);
  if (!fields || !fields.mapOptional("arguments", lines) || !fields.mapOptional("requestId", id)) {
    return root.getError();
  }

  std::vector<std::string> words;
  for (const std::string& text : lines) llvm::append_range(words, SplitArguments(text));
  std::string output;
  llvm::raw_string_ostream messages(output);
  const ExitStatus status =
      CompileOnce(words, ReaderOfInputs(request->getAsObject()->getArray("inputs")), messages);
  const llvm::json::Value response = llvm::json::Object{
      {"exitCode", static_cast<int>(status)},
      {"output", llvm::json::isUTF8(output) ? output : llvm::json::fixUTF8(output)},
      {"requestId", id},
  };
  return WriteFile("-", llvm::formatv("{0}\n", response).str());
}

ExitStatus Run(Arguments& arguments) {
  if (!arguments.TakeSwitch("--persistent_worker")) {
    return CompileOnce(arguments.rest(), nullptr, llvm::errs());
  }
  std::string line;
  for (int c; (c = std::getchar()) != EOF;) {
    line += static_cast<char>(c);
    if (c != '\n') continue;
    if (llvm::Error error = Answer(line)) return Fail(ExitStatus::kBadInput, std::move(error));
    line.clear();
  }
  return ExitStatus::kDone;
}

}  // namespace

const Command& Worker() {
  static constexpr Command kCommand = {
      .name = "worker",
      .summary = "Serve Bazel as a persistent worker",
      .help = kHelp,
      .run = Run,
  };
  return kCommand;
}

}  // namespace weft::commands
