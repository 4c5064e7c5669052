#include "tools/c_api/weft.h"

#include <cstddef>
#include <cstring>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/spirv/reflection.h"
#include "pipeline/spirv/text.h"
#include "tools/driver/compile.h"
#include "tools/driver/guest.h"
#include "tools/driver/session.h"
#include "tools/driver/version.h"

struct WeftSession : weft::driver::Session {};

namespace weft {
namespace {

static_assert(static_cast<int>(Severity::kNote) == WEFT_SEVERITY_NOTE &&
              static_cast<int>(Severity::kWarning) == WEFT_SEVERITY_WARNING &&
              static_cast<int>(Severity::kError) == WEFT_SEVERITY_ERROR);

// Text that is made from the module when it is first asked for, by whichever thread.
class LazyText {
 public:
  using Maker = llvm::Expected<std::string> (*)(llvm::ArrayRef<uint32_t>);

  const char* Get(llvm::ArrayRef<uint32_t> words, Maker make) const {
    std::call_once(made_, [&] {
      if (words.empty()) return;
      text_ = llvm::expectedToOptional(driver::MakeTextAsGuest([&] {
                return make(words);
              })).value_or("");
    });
    return text_.c_str();
  }

 private:
  mutable std::once_flag made_;
  mutable std::string text_;
};

// Owns what the C struct points to.
struct Result : WeftResult {
  explicit Result(driver::Compilation compiled, DiagnosticFormat format = DiagnosticFormat::kClang)
      : WeftResult(),
        compilation(std::move(compiled)),
        joined_messages(JoinMessages(compilation.messages, format)) {
    for (const Diagnostic& diagnostic : compilation.diagnostics) {
      diagnostic_views.push_back({.severity = static_cast<WeftSeverity>(diagnostic.severity),
                                  .message = diagnostic.message.c_str(),
                                  .flag = diagnostic.flag.c_str(),
                                  .path = diagnostic.location.file.c_str(),
                                  .line = diagnostic.location.line,
                                  .column = diagnostic.location.column,
                                  .length = diagnostic.length});
    }
    for (const std::string& path : compilation.dependencies) paths.push_back(path.c_str());

    status = static_cast<WeftStatus>(compilation.status);
    words = compilation.binary.empty() ? nullptr : compilation.binary.data();
    word_count = compilation.binary.size();
    diagnostics = diagnostic_views.data();
    diagnostic_count = diagnostic_views.size();
    messages = joined_messages.c_str();
    dependencies = paths.data();
    dependency_count = paths.size();
  }

  const driver::Compilation compilation;
  const std::string joined_messages;
  std::vector<WeftDiagnostic> diagnostic_views;
  std::vector<const char*> paths;
  bool text_is_disassembly = false;
  LazyText reflection;
  LazyText disassembly;
};

const Result* Refuse(ExitStatus status, std::string message) {
  return new Result(driver::Failure(status, std::move(message), {.color = false}));
}

// A program that was built against an older weft.h has a shorter request.
std::optional<WeftRequest> Completed(const WeftRequest* given) {
  constexpr size_t kFirstSize = offsetof(WeftRequest, session);
  if (given == nullptr) return std::nullopt;
  const size_t size = given->struct_size;
  if (size != kFirstSize && size != sizeof(WeftRequest)) return std::nullopt;
  WeftRequest request = {};
  std::memcpy(&request, given, size);
  return request;
}

llvm::Expected<CommandLine> CommandLineOf(const WeftRequest& request) {
  if (request.argument_count != 0 && request.arguments == nullptr) {
    return llvm::createStringError("the request's arguments are null");
  }
  if (request.output > WEFT_OUTPUT_TEXT)
    return llvm::createStringError("the request's output is unknown");
  std::vector<std::string> arguments;
  for (const char* argument : llvm::ArrayRef(request.arguments, request.argument_count)) {
    if (argument == nullptr) return llvm::createStringError("one of the arguments is null");
    arguments.emplace_back(argument);
  }
  llvm::Expected<CommandLine> command_line = ParseCommandLine(arguments);
  if (!command_line) return command_line;
  RunOptions& run = command_line->run;
  if (!command_line->inputs.empty() || !OutputPaths(*command_line).empty() ||
      NamesStandardOutput(command_line->outputs) ||
      (!run.stop_after.empty() && request.output != WEFT_OUTPUT_TEXT) || !run.report.empty() ||
      command_line->help || command_line->version) {
    return llvm::createStringError("the arguments may not name an input or ask for an output");
  }
  command_line->inputs = {request.path};
  if (request.output == WEFT_OUTPUT_PREPROCESSED) command_line->outputs.preprocessed = "-";
  if (request.reproducers != nullptr) run.reproducers = request.reproducers;
  if (request.pipeline != nullptr) {
    run.pipeline = "<pipeline>";
    run.pipeline_text = request.pipeline;
  }
  return command_line;
}

FileReader ReaderOf(const WeftRequest& request) {
  if (request.read_file == nullptr) return nullptr;
  return [&request](llvm::StringRef path) -> std::optional<std::string> {
    const void* bytes = nullptr;
    size_t size = 0;
    if (!request.read_file(request.user_data, path.str().c_str(), &bytes, &size)) return {};
    return llvm::StringRef(static_cast<const char*>(bytes), size).str();
  };
}

const Result* Answer(const WeftRequest& request) {
  llvm::Expected<CommandLine> command_line = CommandLineOf(request);
  if (!command_line) return Refuse(ExitStatus::kBadUsage, llvm::toString(command_line.takeError()));

  FileReader reader = ReaderOf(request);
  std::optional<std::string> source;
  if (request.source != nullptr) {
    source.emplace(static_cast<const char*>(request.source), request.source_size);
  } else if (reader && !(source = reader(request.path))) {
    return Refuse(ExitStatus::kBadInput, "cannot read '" + std::string(request.path) + "'");
  }
  driver::Compilation compilation = driver::CompileAsGuest(
      *command_line, {.source = std::move(source), .read_file = std::move(reader)},
      request.session);
  if (request.output == WEFT_OUTPUT_SPIRV && !compilation.text.empty()) {
    return Refuse(ExitStatus::kBadUsage, "the pipeline makes no SPIR-V");
  }
  auto* const result = new Result(std::move(compilation), command_line->diagnostics.format);
  result->text_is_disassembly = request.output == WEFT_OUTPUT_TEXT && result->words != nullptr;
  return result;
}

const Result& Owner(const WeftResult* result) { return *static_cast<const Result*>(result); }

}  // namespace
}  // namespace weft

WeftSession* weft_create_session(void) { return new WeftSession; }

void weft_free_session(WeftSession* session) { delete session; }

const WeftResult* weft_compile(const WeftRequest* request) {
  const std::optional<WeftRequest> complete = weft::Completed(request);
  if (complete && complete->path != nullptr) return weft::Answer(*complete);
  return weft::Refuse(weft::ExitStatus::kBadUsage, "the request needs its struct_size and a path");
}

const char* weft_reflection(const WeftResult* result) {
  const weft::Result& owner = weft::Owner(result);
  return owner.reflection.Get(owner.compilation.binary, weft::spirv::ReflectAsJson);
}

const char* weft_disassembly(const WeftResult* result) {
  const weft::Result& owner = weft::Owner(result);
  return owner.disassembly.Get(owner.compilation.binary, [](llvm::ArrayRef<uint32_t> words) {
    return llvm::Expected<std::string>(weft::spirv::Disassemble(words));
  });
}

const char* weft_text(const WeftResult* result) {
  const weft::Result& owner = weft::Owner(result);
  return owner.text_is_disassembly ? weft_disassembly(result) : owner.compilation.text.c_str();
}

void weft_free_result(const WeftResult* result) { delete static_cast<const weft::Result*>(result); }

const char* weft_version(void) { return weft::kVersion; }
