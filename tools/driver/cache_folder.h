// Bytes on disk, under keys. An entry is one file that appears whole and carries a checksum, so
// processes may share a folder and be killed at any time, and a damaged entry is merely a miss. No
// build of weft finds another's entries.

#ifndef TOOLS_DRIVER_CACHE_FOLDER_H_
#define TOOLS_DRIVER_CACHE_FOLDER_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/core/memo.h"
#include "pipeline/flags/command_line.h"

namespace weft::driver {

// For any thread.
class CacheFolder final : public Memo::Shelf {
 public:
  // `build` tells this compiler from any other.
  CacheFolder(std::string path, uint64_t max_bytes, Memo::Key build)
      : path_(std::move(path)), max_bytes_(max_bytes), build_(std::move(build)) {}

  // The one that the flags or else the environment ask for, or null. It is for the running program.
  static llvm::Expected<std::unique_ptr<CacheFolder>> Open(const CacheOptions& options);

  Memo::Entry Find(Memo::Key key) override;
  void Store(Memo::Key key, llvm::StringRef bytes) override;

  // The words for a warning if an entry could not be written; the first time only, and else empty.
  std::string TakeWarning();

 private:
  llvm::Error IdentifyBuild();
  std::string PathOf(Memo::Key key) const;
  void Trim() const;

  const std::string path_;
  const uint64_t max_bytes_;
  Memo::Key build_;

  std::mutex mutex_;  // guards what follows
  std::string warning_;
  bool has_failed_ = false;
};

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_CACHE_FOLDER_H_
