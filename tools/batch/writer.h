// Writes a batch's outputs, so that none replaces a file that any of its jobs reads. What a job
// includes is known only once it has run. So a job that would replace something other than an
// earlier output waits until all have.

#ifndef TOOLS_BATCH_WRITER_H_
#define TOOLS_BATCH_WRITER_H_

#include <cstddef>
#include <map>
#include <mutex>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "pipeline/support/files.h"
#include "tools/batch/list.h"
#include "tools/driver/compile.h"
#include "tools/driver/input_files.h"

namespace weft::batch {

class Writer {
 public:
  explicit Writer(llvm::ArrayRef<Job> jobs);

  // For any thread, once for each job. With `keep_unchanged`, a file that is already right keeps
  // its time, so that build tools do nothing about it.
  llvm::Error Write(size_t job, const driver::Compilation& compilation, bool keep_unchanged);

  // After all jobs: writes what has waited, and tells of each job that this fails for.
  void WriteRest(llvm::function_ref<void(size_t job, llvm::Error)> failed);

 private:
  const llvm::ArrayRef<Job> jobs_;
  driver::InputFiles inputs_;

  std::mutex mutex_;  // guards standard output, and what follows
  std::map<size_t, std::vector<OutputFile>> waiting_;
};

}  // namespace weft::batch

#endif  // TOOLS_BATCH_WRITER_H_
