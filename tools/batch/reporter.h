// What a batch shows while it runs: each job's messages, in the list's order whichever finishes
// first, and below them a progress bar if the stream is a terminal.

#ifndef TOOLS_BATCH_REPORTER_H_
#define TOOLS_BATCH_REPORTER_H_

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>

#include "llvm/Support/raw_ostream.h"

namespace weft::batch {

class Reporter {
 public:
  Reporter(llvm::raw_ostream& out, size_t total)
      : out_(out), total_(total), has_bar_(out.is_displayed()) {}

  // For any thread, once for each job.
  void Finished(size_t job, std::string messages);

 private:
  void DrawBar();

  std::mutex mutex_;
  llvm::raw_ostream& out_;
  const size_t total_;
  const bool has_bar_;
  size_t shown_ = 0;                       // the jobs before this one are finished and shown
  std::map<size_t, std::string> waiting_;  // finished, but behind one that is not
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace weft::batch

#endif  // TOOLS_BATCH_REPORTER_H_
