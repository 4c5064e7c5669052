// A job is answered in the cheapest way that applies: from the cache, from a relative that
// preprocesses to the same text, or by compiling it. Relatives differ only in their macros.

#include "tools/batch/batch.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "pipeline/system/thread.h"
#include "tools/batch/reporter.h"
#include "tools/batch/writer.h"
#include "tools/driver/outputs.h"
#include "tools/driver/session.h"

namespace weft::batch {
namespace {

using driver::Compilation;

// Whether the result may record the command line or columns, which tokens do not show.
bool DependsOnSpelling(const CommandLine& command_line) {
  const DebugOptions& debug = command_line.options.debug;
  return debug.file || debug.tool || !command_line.run.stop_after.empty() ||
         !command_line.run.pipeline.empty() || !command_line.options.triple.empty();
}

std::string DigestOfPreprocessing(const Compilation& preprocessed) {
  return preprocessed.text + driver::Digest(llvm::join(preprocessed.messages, "")) +
         driver::Digest(llvm::join(preprocessed.dependencies, "\n")) +
         driver::Digest(llvm::join(preprocessed.lookups, "\n"));
}

// The relatives that preprocess to the same tokens. The first to arrive compiles it.
struct Twins {
  bool is_compiled = false;
  // Null if it has messages, whose columns and notes may lead into each twin's own macros.
  std::shared_ptr<const Compilation> result;
  std::vector<size_t> waiting;  // jobs whose threads have moved on
};

struct Family {
  size_t size = 0;
  size_t unfinished = 0;
  llvm::StringMap<Twins> twins;  // by the digest of the tokens
};

// How a job was answered: where it counts, unless it failed.
using Tally = size_t Summary::*;

class Runner {
 public:
  Runner(llvm::ArrayRef<Job> jobs, driver::CacheFolder* cache, llvm::raw_ostream& messages)
      : jobs_(jobs),
        cache_(cache),
        session_(cache, /*use_memo=*/jobs.size() > 1),
        writer_(jobs),
        reporter_(messages, jobs),
        outcomes_(jobs.size()) {
    for (const Job& job : jobs) {
      Family& family = families_[driver::KeyWithoutMacros(job.command_line)];
      family.unfinished = ++family.size;
      family_of_.push_back(&family);
    }
  }

  void Work() {
    for (size_t job; (job = next_++) < jobs_.size();) Start(job);
    while (const std::optional<size_t> job = NextTurnedAway()) CompileAlone(*job);
  }

  // After all threads have ended their work.
  Summary Conclude() {
    writer_.WriteRest([&](size_t job, llvm::Error error) {
      reporter_.Append(job, {.messages = {FailToWrite(job, std::move(error))}, .failed = true});
    });
    reporter_.Close();
    Summary summary = {.wrote_sarif = reporter_.wrote_sarif()};
    for (const auto& [status, tally] : outcomes_) {
      ++(summary.*(status == ExitStatus::kDone ? tally : &Summary::failed));
      summary.status = std::max(summary.status, status);
    }
    return summary;
  }

 private:
  struct Outcome {
    ExitStatus status = ExitStatus::kDone;
    Tally tally = nullptr;
  };

  // As the job runs: a crash fails only that job.
  CommandLine GuardedCommandLine(size_t job) const {
    CommandLine command_line = jobs_[job].command_line;
    command_line.run.catch_faults = true;
    return command_line;
  }

  void Start(size_t job) {
    const CommandLine& command_line = jobs_[job].command_line;
    if (const std::optional<Compilation> found = session_.Recall(command_line)) {
      return Finish(job, *found, &Summary::cached);
    }
    if (family_of_[job]->size > 1 && !driver::IsWatched(command_line.run) &&
        !DependsOnSpelling(command_line)) {
      const Compilation preprocessed = session_.DigestTokens(GuardedCommandLine(job));
      if (preprocessed.status == ExitStatus::kDone) return Share(job, preprocessed);
    }
    CompileAlone(job);
  }

  void CompileAlone(size_t job) {
    CommandLine command_line = GuardedCommandLine(job);
    std::string log;
    llvm::raw_string_ostream stream(log);
    command_line.run.log = command_line.run.script_output = &stream;
    const Compilation compilation = session_.Compile(std::move(command_line));
    Finish(job, compilation, &Summary::compiled, log);
  }

  void Share(size_t job, const Compilation& preprocessed) {
    const std::string digest = DigestOfPreprocessing(preprocessed);
    std::unique_lock lock(mutex_);
    const auto [entry, is_first] = family_of_[job]->twins.try_emplace(digest);
    Twins& twins = entry->second;
    if (!is_first && !twins.is_compiled) {
      ++waiting_;
      return twins.waiting.push_back(job);
    }
    std::shared_ptr<const Compilation> result = twins.result;
    lock.unlock();
    if (!is_first) return result ? Finish(job, *result, &Summary::shared) : CompileAlone(job);

    result = std::make_shared<const Compilation>(session_.Compile(GuardedCommandLine(job)));
    lock.lock();
    twins.is_compiled = true;
    std::vector<size_t> heirs = std::move(twins.waiting);
    waiting_ -= heirs.size();
    if (result->messages == preprocessed.messages) {
      twins.result = result;
    } else {
      llvm::append_range(turned_away_, std::exchange(heirs, {}));
    }
    lock.unlock();
    twins_answered_.notify_all();
    Finish(job, *result, &Summary::compiled);
    for (const size_t heir : heirs) Finish(heir, *result, &Summary::shared);
  }

  // A job that waited for a twin in vain; nothing once no job is waiting.
  std::optional<size_t> NextTurnedAway() {
    std::unique_lock lock(mutex_);
    twins_answered_.wait(lock, [&] { return !turned_away_.empty() || waiting_ == 0; });
    if (turned_away_.empty()) return std::nullopt;
    const size_t job = turned_away_.front();
    turned_away_.pop_front();
    return job;
  }

  void Finish(size_t job, const Compilation& compilation, Tally tally, llvm::StringRef log = "") {
    const CommandLine& command_line = jobs_[job].command_line;
    const bool was_cached = tally == &Summary::cached;
    outcomes_[job] = {compilation.status, tally};
    JobReport report = {.log = log.str() + driver::IncludeListing(compilation, command_line)};
    llvm::Error error = writer_.Write(job, compilation, /*keep_unchanged=*/was_cached);
    if (error || command_line.outputs.diagnostics.empty()) report.messages = compilation.messages;
    if (error) report.messages.push_back(FailToWrite(job, std::move(error)));
    if (!was_cached) Remember(command_line, compilation, report);
    report.failed = outcomes_[job].status != ExitStatus::kDone;
    reporter_.Finished(job, std::move(report));

    const std::scoped_lock lock(mutex_);
    if (Family& family = *family_of_[job]; --family.unfinished == 0) family.twins.clear();
  }

  void Remember(const CommandLine& command_line, const Compilation& compilation,
                JobReport& report) {
    session_.Remember(command_line, compilation);
    std::string warning = cache_ != nullptr ? cache_->TakeWarning() : "";
    if (warning.empty()) return;
    report.messages.push_back(
        driver::Message(command_line, Severity::kWarning, std::move(warning)));
  }

  // Gives the message.
  std::string FailToWrite(size_t job, llvm::Error error) {
    outcomes_[job].status = std::max(outcomes_[job].status, ExitStatus::kBadInput);
    return driver::Message(jobs_[job].command_line, Severity::kError,
                           llvm::toString(std::move(error)));
  }

  const llvm::ArrayRef<Job> jobs_;
  driver::CacheFolder* const cache_;
  driver::Session session_;
  Writer writer_;
  Reporter reporter_;
  std::atomic<size_t> next_ = 0;
  std::vector<Family*> family_of_;
  std::vector<Outcome> outcomes_;  // each is written by its job's thread

  std::mutex mutex_;  // guards what follows
  llvm::StringMap<Family> families_;
  size_t waiting_ = 0;  // jobs, in all Twins
  std::deque<size_t> turned_away_;
  std::condition_variable twins_answered_;
};

}  // namespace

Summary RunJobs(llvm::ArrayRef<Job> jobs, unsigned threads, driver::CacheFolder* cache,
                llvm::raw_ostream& messages) {
  Runner runner(jobs, cache, messages);
  std::vector<system::Thread> others;
  for (size_t i = 1; i < std::min<size_t>(threads, jobs.size()); ++i) {
    // Fewer threads do the same work.
    auto thread = llvm::expectedToOptional(system::Thread::Start([&runner] { runner.Work(); }));
    if (!thread) break;
    others.push_back(std::move(*thread));
  }
  runner.Work();
  for (system::Thread& thread : others) thread.Join();
  return runner.Conclude();
}

}  // namespace weft::batch
