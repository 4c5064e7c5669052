#include "tools/driver/session.h"

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "tools/driver/cache.h"

namespace weft::driver {
namespace {

void AppendField(std::string& key, llvm::StringRef field) { (key += field) += '\0'; }

std::string KeyOf(const CommandLine& command_line, bool with_macros) {
  const RunOptions& run = command_line.run;
  const DiagnosticStyle style = StyleOfDiagnostics(command_line);
  std::string key =
      llvm::formatv("{0} {1} {2} {3} {4}", static_cast<int>(style.format), *style.color,
                    style.show_flag, run.syntax_only, NeedsOnlyPreprocessor(command_line.outputs));
  for (const std::string& field :
       {command_line.inputs.front(), run.pipeline, run.start_after, run.stop_after,
        llvm::join(run.skip, ","), llvm::join(command_line.ignored, "\n")}) {
    AppendField(key, field);
  }
  const std::vector<std::string>& arguments = command_line.options.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!with_macros && arguments[i] == "-D") {
      ++i;
    } else {
      AppendField(key, arguments[i]);
    }
  }
  return key;
}

}  // namespace

bool IsWatched(const RunOptions& run) {
  return run.print_changed || run.verify_each || run.time_passes || !run.time_trace.empty() ||
         !run.report.empty() || !run.print_before.empty() || !run.print_after.empty() ||
         !run.print_cfg.empty();
}

std::string KeyWithoutMacros(const CommandLine& command_line) {
  return KeyOf(command_line, /*with_macros=*/false);
}

Memo* Session::MemoFor(const RunOptions& run) {
  return use_memo_ && !IsWatched(run) && run.stop_after.empty() ? &memo_ : nullptr;
}

Compilation Session::Run(Compilation (*work)(const CommandLine&, Host),
                         const CommandLine& command_line) {
  std::set<std::string> lookups;
  const auto read = [&](llvm::StringRef path) {
    lookups.insert(path.str());
    return sources_.Read(path);
  };
  // Without a source, the compilation tries the disk, and says why it cannot be read.
  Compilation result = work(command_line, {.source = read(command_line.inputs.front()),
                                           .read_file = read,
                                           .memo = MemoFor(command_line.run)});
  lookups.insert(result.dependencies.begin(), result.dependencies.end());
  result.lookups = std::move(lookups);
  return result;
}

Compilation Session::Compile(CommandLine command_line) {
  RunOptions& run = command_line.run;
  if (!run.pipeline.empty()) run.pipeline_text = sources_.Read(run.pipeline).value_or("");
  return Run(driver::Compile, command_line);
}

Compilation Session::DigestTokens(const CommandLine& command_line) {
  return Run(driver::DigestTokens, command_line);
}

Compilation Session::CompileAfresh(const CommandLine& command_line, Host host) {
  host.memo = MemoFor(command_line.run);
  return driver::Compile(command_line, std::move(host));
}

// An input or a script that comes from a pipe has no fingerprint.
bool Session::UsesCache(const CommandLine& command_line) {
  const RunOptions& run = command_line.run;
  return cache_ != nullptr && !IsWatched(run) && sources_.Read(command_line.inputs.front()) &&
         (run.pipeline.empty() || sources_.Read(run.pipeline));
}

std::optional<Compilation> Session::Recall(const CommandLine& command_line) {
  if (!UsesCache(command_line)) return std::nullopt;
  return FindCompilation(*cache_, KeyOf(command_line, /*with_macros=*/true), sources_);
}

void Session::Remember(const CommandLine& command_line, const Compilation& compilation) {
  const bool fit = compilation.status == ExitStatus::kDone && compilation.is_repeatable;
  if (!fit || !UsesCache(command_line)) return;
  if (llvm::any_of(command_line.options.defines, MentionsClock) ||
      llvm::any_of(compilation.dependencies,
                   [&](auto& path) { return sources_.ReadsClock(path); })) {
    return;
  }
  StoreCompilation(*cache_, KeyOf(command_line, /*with_macros=*/true), compilation, sources_);
}

}  // namespace weft::driver
