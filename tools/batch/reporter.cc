#include "tools/batch/reporter.h"

#include <chrono>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "pipeline/run/render_diagnostics.h"

namespace weft::batch {
namespace {

constexpr char kEraseLine[] = "\r\x1b[K";
constexpr size_t kBarWidth = 40;
constexpr std::chrono::milliseconds kRedrawInterval(50);

std::string NameOf(const Job& job) {
  return job.command_line.inputs.front() + (job.permutation.empty() ? "" : " with ") +
         job.permutation;
}

// A SARIF result that says which job gave it.
std::string WithJob(llvm::StringRef message, const Job& job) {
  llvm::json::Value result = llvm::cantFail(llvm::json::parse(message));
  const std::string name = job.place + ": " + NameOf(job);
  (*result.getAsObject())["properties"] =
      llvm::json::Object{{"job", llvm::json::isUTF8(name) ? name : llvm::json::fixUTF8(name)}};
  return llvm::formatv("{0}", result);
}

}  // namespace

std::string Reporter::Describe(const Job& job, const JobReport& report) {
  std::vector<std::string> fresh = report.messages;
  llvm::erase_if(fresh, [&](const std::string& message) { return said_.contains(message); });
  said_.insert_range(fresh);

  if (job.command_line.diagnostics.format == DiagnosticFormat::kSarif) {
    for (const std::string& message : fresh) sarif_results_.push_back(WithJob(message, job));
    has_sarif_ |= !fresh.empty() || job.command_line.outputs.diagnostics.empty();
    return report.log;
  }
  std::string text = report.log + llvm::join(fresh, "");
  if (!text.empty() || (report.failed && report.messages.empty())) {
    return TakeLikeFailures() + text + job.place + ": note: while compiling " + NameOf(job) + "\n";
  }
  if (!like_failures_.empty() && like_failures_.front()->place != job.place) {
    text = TakeLikeFailures();
  }
  if (report.failed) like_failures_.push_back(&job);
  return text;
}

std::string Reporter::TakeLikeFailures() {
  const std::vector<const Job*> jobs = std::exchange(like_failures_, {});
  if (jobs.empty()) return "";
  std::string text =
      jobs.front()->place + ": note: " + NameOf(*jobs.front()) + " fails as shown above";
  if (jobs.size() == 2) text += ", and so does 1 more permutation";
  if (jobs.size() > 2)
    text += ", and so do " + llvm::utostr(jobs.size() - 1) + " more permutations";
  return text + "\n";
}

void Reporter::Finished(size_t job, JobReport report) {
  const std::scoped_lock lock(mutex_);
  waiting_.emplace(job, std::move(report));
  std::string text;
  while (auto next = waiting_.extract(shown_)) text += Describe(jobs_[shown_++], next.mapped());
  const bool is_last = shown_ == jobs_.size();
  if (!text.empty() || is_last) out_ << (has_bar_ ? kEraseLine : "") + text;
  if (!has_bar_ || is_last) return;
  if (!text.empty() || std::chrono::steady_clock::now() - drawn_ > kRedrawInterval) DrawBar();
}

void Reporter::Append(size_t job, const JobReport& report) { out_ << Describe(jobs_[job], report); }

void Reporter::Close() {
  out_ << TakeLikeFailures();
  if (has_sarif_) out_ << JoinMessages(sarif_results_, DiagnosticFormat::kSarif);
}

void Reporter::DrawBar() {
  const size_t finished = shown_ + waiting_.size();
  std::string bar(kBarWidth * finished / jobs_.size(), '#');
  bar.resize(kBarWidth, '-');
  out_ << llvm::formatv("{0}[{1}] {2}/{3}", kEraseLine, bar, finished, jobs_.size()).str();
  drawn_ = std::chrono::steady_clock::now();
}

}  // namespace weft::batch
