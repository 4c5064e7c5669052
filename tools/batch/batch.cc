// A job is answered in the cheapest way that applies: from the cache, from a relative that
// preprocesses to the same text, or by compiling it. Relatives differ only in their macros. Jobs
// that are compiled share the files that they read, and a memo in which the parser notes what it
// need not check again.

#include "tools/batch/batch.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"
#include "pipeline/core/memo.h"
#include "pipeline/run/load.h"
#include "tools/batch/reporter.h"
#include "tools/batch/sources.h"
#include "tools/weft/compile.h"
#include "tools/weft/outputs.h"
#include "tools/weft/stack_size.h"

namespace weft::batch {
namespace {

// Whether the job asks to see its pipeline at work, which no kept result can show.
bool IsWatched(const RunOptions& run) {
  return run.print_changed || run.verify_each || run.time_passes || !run.report.empty() ||
         !run.print_before.empty() || !run.print_after.empty() || !run.print_cfg.empty();
}

// Whether the result may record the command line or columns, which preprocessed text does not show.
bool DependsOnSpelling(const CommandLine& command_line) {
  const DebugOptions& debug = command_line.options.debug;
  return debug.file || debug.tool || !command_line.run.stop_after.empty() ||
         !command_line.run.pipeline.empty() || !command_line.options.triple.empty();
}

void AppendField(std::string& key, llvm::StringRef field) { (key += field) += '\0'; }

// All that decides a job's result, but for the contents of files, and perhaps for its macros.
std::string KeyOf(const CommandLine& command_line, bool with_macros) {
  const RunOptions& run = command_line.run;
  const DiagnosticStyle style = StyleOfDiagnostics(command_line);
  std::string key =
      llvm::formatv("{0} {1} {2} {3} {4}", static_cast<int>(style.format), *style.color,
                    style.show_flag, run.syntax_only, NeedsOnlyPreprocessor(command_line.outputs));
  for (const std::string& field : {command_line.inputs.front(), run.pipeline, run.start_after,
                                   run.stop_after, llvm::join(run.skip, ",")}) {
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

// A job that has been started.
struct Task {
  size_t index = 0;
  std::set<std::string> paths;  // of the files that it looked for
  std::string messages;
};

// The relatives that preprocess to one text. The first to arrive compiles it.
struct Twins {
  std::shared_ptr<const Compilation> result;
  std::vector<Task> waiting;  // for the result; their threads have moved on
};

struct Family {
  size_t size = 0;
  size_t unfinished = 0;
  llvm::StringMap<Twins> twins;  // by the digest of the text
};

class Runner {
 public:
  Runner(llvm::ArrayRef<Job> jobs, const Cache* cache, llvm::raw_ostream& messages)
      : jobs_(jobs), cache_(cache), reporter_(messages, jobs.size()) {
    for (const Job& job : jobs) {
      Family& family = families_[KeyOf(job.command_line, /*with_macros=*/false)];
      family.unfinished = ++family.size;
      family_of_.push_back(&family);
    }
  }

  void Work() {
    for (size_t index; (index = next_++) < jobs_.size();) Start({.index = index});
  }

  const Summary& summary() const { return summary_; }

 private:
  const CommandLine& CommandLineOf(const Task& task) const {
    return jobs_[task.index].command_line;
  }

  bool UsesCache(const Task& task) {
    const CommandLine& command_line = CommandLineOf(task);
    return cache_ && !IsWatched(command_line.run) &&
           sources_.Get(command_line.inputs.front()).bytes;
  }

  void Start(Task task) {
    const CommandLine& command_line = CommandLineOf(task);
    if (UsesCache(task)) {
      if (auto found = cache_->Find(KeyOf(command_line, /*with_macros=*/true), sources_)) {
        return Finish(task, *found, &Summary::cached);
      }
    }
    if (family_of_[task.index]->size > 1 && !IsWatched(command_line.run) &&
        !DependsOnSpelling(command_line)) {
      Unit unit = Load(task);
      const Compilation preprocessed = PreprocessUnit(unit, command_line);
      if (preprocessed.status == ExitStatus::kDone) return Share(std::move(task), preprocessed);
    }
    StoreAndFinish(task, Compile(task), &Summary::compiled);
  }

  void Share(Task task, const Compilation& preprocessed) {
    const std::string digest = Digest(preprocessed.text) + Digest(preprocessed.diagnostics) +
                               Digest(llvm::join(preprocessed.dependencies, "\n"));
    std::unique_lock lock(mutex_);
    const auto [entry, is_first] = family_of_[task.index]->twins.try_emplace(digest);
    Twins& twins = entry->second;
    if (!is_first && !twins.result) return twins.waiting.push_back(std::move(task));
    std::shared_ptr<const Compilation> result = twins.result;
    lock.unlock();
    if (result) return StoreAndFinish(task, *result, &Summary::shared);

    result = std::make_shared<const Compilation>(Compile(task));
    lock.lock();
    twins.result = result;
    std::vector<Task> waiting = std::move(twins.waiting);
    lock.unlock();
    StoreAndFinish(task, *result, &Summary::compiled);
    for (Task& twin : waiting) StoreAndFinish(twin, *result, &Summary::shared);
  }

  Unit Load(Task& task) {
    const CommandLine& command_line = CommandLineOf(task);
    const std::string& path = command_line.inputs.front();
    const std::optional<std::string>& bytes = sources_.Get(path).bytes;
    if (!bytes) return LoadUnit(path, command_line.options);  // which says why it cannot
    Unit unit = CreateUnit(path, *bytes, command_line.options);
    task.paths.insert(path);
    unit.read_file = [this, &task](llvm::StringRef included) {
      task.paths.insert(included.str());
      return sources_.Get(included).bytes;
    };
    return unit;
  }

  Compilation Compile(Task& task) {
    CommandLine command_line = CommandLineOf(task);
    RunOptions& run = command_line.run;
    llvm::raw_string_ostream log(task.messages);
    run.log = run.script_output = &log;
    run.catch_faults = true;
    if (!run.pipeline.empty()) run.pipeline_text = sources_.Get(run.pipeline).bytes.value_or("");
    Unit unit = Load(task);
    if (jobs_.size() > 1 && !IsWatched(run) && run.stop_after.empty()) unit.memo = &memo_;
    return CompileUnit(unit, command_line);
  }

  void StoreAndFinish(Task& task, const Compilation& compilation, size_t Summary::* count) {
    if (UsesCache(task) && compilation.status == ExitStatus::kDone) {
      task.paths.insert(compilation.dependencies.begin(), compilation.dependencies.end());
      const std::string key = KeyOf(CommandLineOf(task), /*with_macros=*/true);
      std::string problem = llvm::toString(cache_->Store(key, compilation, task.paths, sources_));
      if (!problem.empty() && !warned_of_cache_.exchange(true)) {
        task.messages += "weft: warning: the cache is not being filled: " + problem + "\n";
      }
    }
    Finish(task, compilation, count);
  }

  void Finish(Task& task, const Compilation& compilation, size_t Summary::* count) {
    const Job& job = jobs_[task.index];
    for (const llvm::StringRef path : OutputPaths(job.command_line.outputs)) {
      (void)llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
    }
    llvm::raw_string_ostream messages(task.messages);
    const ExitStatus status = Write(compilation, job.command_line, messages);
    if (!task.messages.empty() || status != ExitStatus::kDone) {
      messages << job.place << ": note: while compiling " << job.command_line.inputs.front()
               << (job.permutation.empty() ? "" : " with ") << job.permutation << "\n";
    }
    reporter_.Finished(task.index, std::move(task.messages));

    const std::scoped_lock lock(mutex_);
    ++(summary_.*(status == ExitStatus::kDone ? count : &Summary::failed));
    summary_.status = std::max(summary_.status, status);
    if (Family& family = *family_of_[task.index]; --family.unfinished == 0) family.twins.clear();
  }

  ExitStatus Write(const Compilation& compilation, const CommandLine& command_line,
                   llvm::raw_ostream& messages) {
    std::unique_lock lock(standard_output_, std::defer_lock);
    if (!compilation.text.empty() || NamesStandardOutput(command_line.outputs)) lock.lock();
    return WriteOutputs(compilation, command_line, messages);
  }

  const llvm::ArrayRef<Job> jobs_;
  const Cache* const cache_;
  Reporter reporter_;
  Sources sources_;
  Memo memo_;
  std::atomic<size_t> next_ = 0;
  std::atomic<bool> warned_of_cache_ = false;
  std::vector<Family*> family_of_;
  std::mutex standard_output_;

  std::mutex mutex_;  // guards what follows
  llvm::StringMap<Family> families_;
  Summary summary_;
};

}  // namespace

Summary RunJobs(llvm::ArrayRef<Job> jobs, unsigned threads, const Cache* cache,
                llvm::raw_ostream& messages) {
  Runner runner(jobs, cache, messages);
  std::vector<llvm::thread> others;
  for (size_t i = 1; i < std::min<size_t>(threads, jobs.size()); ++i) {
    others.emplace_back(std::optional(kStackSize), [&runner] { runner.Work(); });
  }
  runner.Work();
  for (llvm::thread& thread : others) thread.join();
  return runner.summary();
}

}  // namespace weft::batch
