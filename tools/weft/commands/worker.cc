// `weft worker`: Bazel's persistent worker protocol, in its JSON form. Each request is one
// compilation, and they share a session. Every request gets its answer, even one
// that crashes.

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
#include "pipeline/support/files.h"
#include "pipeline/system/process.h"
#include "tools/driver/compile.h"
#include "tools/driver/outputs.h"
#include "tools/driver/session.h"
#include "tools/weft/command.h"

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

ExitStatus Refuse(llvm::raw_ostream& messages, const llvm::Twine& reason) {
  messages << "weft: error: " << reason << "\n";
  return ExitStatus::kBadUsage;
}

ExitStatus CompileOnce(const Words& words, driver::Session& session, FileReader reader,
                       llvm::raw_ostream& messages) {
  llvm::Expected<CommandLine> command_line = ParseCommandLine(words);
  if (!command_line) return Refuse(messages, llvm::toString(command_line.takeError()));
  if (command_line->inputs.size() != 1) return Refuse(messages, "expected one input file");
  RunOptions& run = command_line->run;
  if (command_line->inputs.front() == "-" || NamesStandardOutput(command_line->outputs) ||
      run.report == "-" || !run.stop_after.empty()) {
    return Refuse(messages, "a worker cannot use standard input or output");
  }
  run.log = run.script_output = &messages;
  run.catch_faults = true;
  return driver::Deliver(session.CompileAfresh(*command_line, {.read_file = std::move(reader)}),
                         *command_line, messages);
}

ExitStatus CompileLines(llvm::ArrayRef<std::string> lines, driver::Session& session,
                        FileReader reader, llvm::raw_ostream& messages) {
  Words words;
  for (const std::string& line : lines) {
    llvm::Expected<std::vector<std::string>> split = SplitArguments(line);
    if (!split) return Refuse(messages, line + ": " + llvm::toString(split.takeError()));
    llvm::append_range(words.arguments, *split);
  }
  return CompileOnce(words, session, std::move(reader), messages);
}

// An error means that the line is no request.
llvm::Expected<std::string> Answer(llvm::StringRef line, driver::Session& session) {
  llvm::Expected<llvm::json::Value> request = llvm::json::parse(line);
  if (!request) return request.takeError();
  std::vector<std::string> lines;
  int64_t id = 0;
  llvm::json::Path::Root root("request");
  llvm::json::ObjectMapper fields(*request, root);
  if (!fields || !fields.mapOptional("arguments", lines) || !fields.mapOptional("requestId", id)) {
    return root.getError();
  }

  std::string output;
  llvm::raw_string_ostream messages(output);
  const ExitStatus status = CompileLines(
      lines, session, ReaderOfInputs(request->getAsObject()->getArray("inputs")), messages);
  const llvm::json::Value response = llvm::json::Object{
      {"exitCode", static_cast<int>(status)},
      {"output", llvm::json::isUTF8(output) ? output : llvm::json::fixUTF8(output)},
      {"requestId", id},
  };
  return llvm::formatv("{0}\n", response).str();
}

// Nothing at the end of the stream, where the last line needs no newline.
std::optional<std::string> ReadLine(std::FILE* stream) {
  std::string line;
  for (int c; (c = std::getc(stream)) != EOF; line += static_cast<char>(c)) {
    if (c == '\n') return line;
  }
  return line.empty() ? std::nullopt : std::optional(line);
}

ExitStatus Serve() {
  const std::optional<system::Streams> streams = system::TakeStandardStreams();
  if (!streams) return Fail(ExitStatus::kBadInput, "a worker needs standard input and output");
  driver::Session session;
  while (const std::optional<std::string> line = ReadLine(streams->in)) {
    if (llvm::StringRef(*line).trim().empty()) continue;
    llvm::Expected<std::string> answer = Answer(*line, session);
    if (!answer) return Fail(ExitStatus::kBadInput, answer.takeError());
    if (std::fputs(answer->c_str(), streams->out) == EOF || std::fflush(streams->out) != 0) {
      return Fail(ExitStatus::kBadInput, "cannot write to standard output");
    }
  }
  return ExitStatus::kDone;
}

ExitStatus Run(Arguments& arguments) {
  if (arguments.TakeSwitch("--persistent_worker")) return Serve();
  driver::Session alone(/*cache=*/nullptr, /*use_memo=*/false);
  return CompileOnce({arguments.rest(), arguments.response_files()}, alone, nullptr, llvm::errs());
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
