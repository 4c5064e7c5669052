// What a batch shows while it runs: each job's messages, in the list's order whichever finishes
// first, and below them a progress bar if the stream is a terminal. A message that an earlier job
// gave is left out, and those in SARIF make one log at the end.

#ifndef TOOLS_BATCH_REPORTER_H_
#define TOOLS_BATCH_REPORTER_H_

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/batch/list.h"

namespace weft::batch {

struct JobReport {
  std::string log;  // of -H, --print-* and scripts
  std::vector<std::string> messages;
  bool failed = false;
};

class Reporter {
 public:
  Reporter(llvm::raw_ostream& out, llvm::ArrayRef<Job> jobs)
      : out_(out), jobs_(jobs), has_bar_(out.is_displayed()) {}

  // For any thread, once for each job.
  void Finished(size_t job, JobReport report);

  // These come after all jobs have finished: what more there is to say of one, and the end.
  void Append(size_t job, const JobReport& report);
  void Close();

  // Whether the stream got a SARIF log, which anything further would spoil.
  bool wrote_sarif() const { return has_sarif_; }

 private:
  // These give the text to print now.
  std::string Describe(const Job& job, const JobReport& report);
  std::string TakeLikeFailures();

  void DrawBar();

  std::mutex mutex_;
  llvm::raw_ostream& out_;
  const llvm::ArrayRef<Job> jobs_;
  const bool has_bar_;
  size_t shown_ = 0;                     // the jobs before this one are finished and shown
  std::map<size_t, JobReport> waiting_;  // finished, but behind one that is not
  std::chrono::steady_clock::time_point drawn_;

  llvm::StringSet<> said_;
  std::vector<const Job*> like_failures_;  // of one line, with no message of their own
  std::vector<std::string> sarif_results_;
  bool has_sarif_ = false;
};

}  // namespace weft::batch

#endif  // TOOLS_BATCH_REPORTER_H_
