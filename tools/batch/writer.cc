#include "tools/batch/writer.h"

#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "pipeline/spirv/text.h"
#include "pipeline/support/paths.h"
#include "tools/driver/outputs.h"

namespace weft::batch {
namespace {

// What writing there would replace.
std::optional<std::string> OldContents(llvm::StringRef path) {
  if (IsStream(path)) return std::nullopt;
  return llvm::expectedToOptional(ReadFile(path));
}

// Each kind of text output has a first line that no one's header has.
bool IsEarlierOutput(llvm::StringRef old, llvm::StringRef contents) {
  const llvm::StringRef heading = contents.split('\n').first;
  return spirv::IsBinary(old) || (!heading.empty() && old.split('\n').first == heading);
}

}  // namespace

Writer::Writer(llvm::ArrayRef<Job> jobs) : jobs_(jobs) {
  for (const Job& job : jobs) inputs_.Add(job.command_line);
}

llvm::Error Writer::Write(size_t job, const driver::Compilation& compilation, bool keep_unchanged) {
  inputs_.Add(compilation.dependencies);
  llvm::Expected<std::vector<OutputFile>> all =
      driver::OutputFiles(compilation, jobs_[job].command_line);
  if (!all) return all.takeError();

  std::vector<OutputFile> files;
  bool must_wait = false;
  for (OutputFile& file : *all) {
    (void)llvm::sys::fs::create_directories(llvm::sys::path::parent_path(file.path));
    const std::optional<std::string> old = OldContents(file.path);
    if (keep_unchanged && old == file.contents) continue;
    must_wait |= old && !IsEarlierOutput(*old, file.contents);
    files.push_back(std::move(file));
  }

  std::unique_lock lock(mutex_, std::defer_lock);
  const auto is_printed = [](const OutputFile& file) { return file.path == "-"; };
  if (must_wait || llvm::any_of(files, is_printed)) lock.lock();
  if (!must_wait) return driver::WriteOutputs(files, inputs_);
  waiting_.emplace(job, std::move(files));
  return llvm::Error::success();
}

void Writer::WriteRest(llvm::function_ref<void(size_t job, llvm::Error)> failed) {
  for (const auto& [job, files] : std::exchange(waiting_, {})) {
    if (llvm::Error error = driver::WriteOutputs(files, inputs_)) failed(job, std::move(error));
  }
}

}  // namespace weft::batch
