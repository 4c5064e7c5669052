#include "tools/c_api/weft.h"

#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/thread.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/spirv/reflection.h"
#include "pipeline/spirv/text.h"
#include "tools/driver/compile.h"
#include "tools/driver/stack_size.h"
#include "tools/driver/version.h"

namespace weft {
namespace {

static_assert(static_cast<int>(Severity::kNote) == WEFT_SEVERITY_NOTE &&
              static_cast<int>(Severity::kWarning) == WEFT_SEVERITY_WARNING &&
              static_cast<int>(Severity::kError) == WEFT_SEVERITY_ERROR);

// Text that is made from the module when it is first asked for, by whichever thread.
class LazyText {
 public:
  const char* Get(llvm::ArrayRef<uint32_t> words,
                  llvm::function_ref<std::string(llvm::ArrayRef<uint32_t>)> make) const {
    std::call_once(made_, [&] { text_ = words.empty() ? "" : make(words); });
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
  LazyText reflection;
  LazyText disassembly;
};

const Result* Refuse(ExitStatus status, std::string message) {
  const Diagnostic error = {.message = std::move(message)};
  return new Result({.status = status,
                     .diagnostics = {error},
                     .messages = RenderMessages(error, {}, {.color = false})});
}

llvm::Expected<CommandLine> CommandLineOf(const WeftRequest& request) {
  if (request.argument_count != 0 && request.arguments == nullptr) {
    return llvm::createStringError("the request's arguments are null");
  }
  std::vector<std::string> arguments;
  for (const char* argument : llvm::ArrayRef(request.arguments, request.argument_count)) {
    if (argument == nullptr) return llvm::createStringError("one of the arguments is null");
    arguments.emplace_back(argument);
  }
  llvm::Expected<CommandLine> command_line = ParseCommandLine(arguments);
  if (!command_line) return command_line;
  RunOptions& run = command_line->run;
  if (!command_line->inputs.empty() || !OutputPaths(*command_line).empty() ||
      NamesStandardOutput(command_line->outputs) || !run.stop_after.empty() ||
      !run.report.empty() || command_line->help || command_line->version) {
    return llvm::createStringError("the arguments may not name an input or ask for an output");
  }
  command_line->inputs = {request.path};
  command_line->diagnostics.color = command_line->diagnostics.color.value_or(false);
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
  driver::Compilation compilation =
      driver::Compile(*command_line, {.source = std::move(source), .read_file = std::move(reader)});
  if (!compilation.text.empty()) {
    return Refuse(ExitStatus::kBadUsage, "the pipeline makes no SPIR-V");
  }
  return new Result(std::move(compilation), command_line->diagnostics.format);
}

const Result& Owner(const WeftResult* result) { return *static_cast<const Result*>(result); }

}  // namespace
}  // namespace weft

const WeftResult* weft_compile(const WeftRequest* request) {
  if (request == nullptr || request->struct_size != sizeof(WeftRequest) ||
      request->path == nullptr) {
    return weft::Refuse(weft::ExitStatus::kBadUsage,
                        "the request needs its struct_size and a path");
  }
  // An engine's threads and fibers may have stacks too small for deeply nested source.
  const WeftResult* result = nullptr;
  llvm::thread(std::optional(weft::kStackSize), [&] { result = weft::Answer(*request); }).join();
  return result;
}

const char* weft_reflection(const WeftResult* result) {
  const weft::Result& owner = weft::Owner(result);
  return owner.reflection.Get(owner.compilation.binary, [](llvm::ArrayRef<uint32_t> words) {
    return llvm::expectedToOptional(weft::spirv::ReflectAsJson(words)).value_or("");
  });
}

const char* weft_disassembly(const WeftResult* result) {
  const weft::Result& owner = weft::Owner(result);
  return owner.disassembly.Get(owner.compilation.binary, [](llvm::ArrayRef<uint32_t> words) {
    return weft::spirv::Disassemble(words);
  });
}

void weft_free_result(const WeftResult* result) { delete static_cast<const weft::Result*>(result); }

const char* weft_version(void) { return weft::kVersion; }
