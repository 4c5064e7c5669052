// Runs many compilations on several threads. Each job's outputs are those of the same command on
// its own, and one that fails does not stop the others.

#ifndef TOOLS_BATCH_BATCH_H_
#define TOOLS_BATCH_BATCH_H_

#include <cstddef>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/run_options.h"
#include "tools/batch/list.h"
#include "tools/driver/cache_folder.h"

namespace weft::batch {

// Each job counts once.
struct Summary {
  size_t compiled = 0;
  size_t shared = 0;  // preprocessed as another did, and took its result
  size_t cached = 0;
  size_t failed = 0;
  ExitStatus status = ExitStatus::kDone;  // the worst
  bool wrote_sarif = false;               // which any further text on that stream would spoil
};

// `cache` may be null.
Summary RunJobs(llvm::ArrayRef<Job> jobs, unsigned threads, driver::CacheFolder* cache,
                llvm::raw_ostream& messages);

}  // namespace weft::batch

#endif  // TOOLS_BATCH_BATCH_H_
