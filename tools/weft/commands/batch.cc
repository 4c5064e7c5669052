// `weft batch`: many shaders and their permutations in one process.

#include "tools/batch/batch.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/support/files.h"
#include "pipeline/system/files.h"
#include "tools/batch/compile_commands.h"
#include "tools/batch/list.h"
#include "tools/driver/cache_folder.h"
#include "tools/weft/command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] =
    R"(usage: weft batch LIST [-j N] [--cache=FOLDER] [--compile-commands=FILE] [--quiet] [FLAGS]

Compiles each line of LIST (- for standard input), which holds weft's usual flags and one input.
FLAGS come before those of every line. One failure does not stop the rest.

  -j N                     use N threads (default: one for each core)
  --cache=FOLDER           keep results and the work on headers there; or WEFT_CACHE
  --compile-commands=FILE  also write the jobs as a compile_commands.json, for `weft lsp`
  --quiet                  print no summary

`-D NAME={A,B}` compiles a line once for each value, and {NAME} elsewhere stands for its value.
Paths are relative to the current folder. The folders of outputs are created.

Example:
  cat > shaders.txt <<END
  -T cs_6_5 blur.hlsl -Fo out/blur.spv
  -T ps_6_0 sky.hlsl -D MODE={0,1,2} -D FOG={0,1} -Fo out/sky_{MODE}_{FOG}.spv
  END
  weft batch shaders.txt --cache=.weft-cache -fspv-target-env=vulkan1.3
)";

constexpr unsigned kMaxThreads = 1024;

ExitStatus Run(Arguments& arguments) {
  unsigned threads = llvm::hardware_concurrency().compute_thread_count();
  if (const std::optional<std::string> text = arguments.TakeValue("-j")) {
    if (llvm::StringRef(*text).getAsInteger(10, threads) || threads == 0 || threads > kMaxThreads) {
      return Fail(ExitStatus::kBadUsage, "-j takes a number from 1 to " + llvm::Twine(kMaxThreads));
    }
  }
  const bool quiet = arguments.TakeSwitch("--quiet");
  const std::optional<std::string> commands = arguments.TakeValue("--compile-commands");
  if (commands == "") return Fail(ExitStatus::kBadUsage, "--compile-commands needs a file");

  Words common = {arguments.rest(), arguments.response_files()};
  llvm::Expected<CommandLine> command_line = ParseCommandLine(common);
  if (!command_line) return Fail(ExitStatus::kBadUsage, command_line.takeError());
  if (command_line->inputs.size() != 1) {
    return Fail(ExitStatus::kBadUsage, "expected one list; see `weft batch --help`");
  }
  llvm::Expected<std::unique_ptr<driver::CacheFolder>> cache =
      driver::CacheFolder::Open(command_line->cache);
  if (!cache) return Fail(ExitStatus::kBadUsage, cache.takeError());
  const std::string& list = command_line->inputs.front();
  common.arguments = SeparateValues(common.arguments);
  const auto is_list = [&](llvm::StringRef word) { return system::OrdinaryPath(word) == list; };
  common.arguments.erase(llvm::find_if(common.arguments, is_list));

  llvm::Expected<std::string> bytes = ReadFile(list);
  if (!bytes) return Fail(ExitStatus::kBadInput, bytes.takeError());
  llvm::Expected<std::vector<batch::Job>> jobs = batch::ParseList(list, std::move(*bytes), common);
  if (!jobs) return Fail(ExitStatus::kBadInput, jobs.takeError());
  // First, since an editor is needed most when a shader does not compile.
  if (llvm::Error error =
          commands ? batch::WriteCompileCommands(*commands, *jobs) : llvm::Error::success()) {
    return Fail(ExitStatus::kBadInput, std::move(error));
  }

  const batch::Summary summary = batch::RunJobs(*jobs, threads, cache->get(), llvm::errs());
  if (!quiet && !summary.wrote_sarif) {
    llvm::errs() << llvm::formatv("{0} compiled, {1} shared, {2} cached, {3} failed\n",
                                  summary.compiled, summary.shared, summary.cached, summary.failed);
  }
  return summary.status;
}

}  // namespace

const Command& Batch() {
  static constexpr Command kCommand = {
      .name = "batch",
      .summary = "Compile a list of shaders and their permutations, on all cores",
      .help = kHelp,
      .run = Run,
  };
  return kCommand;
}

}  // namespace weft::commands
