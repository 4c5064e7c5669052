#include "tools/batch/sources.h"

#include <mutex>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/support/files.h"

namespace weft::batch {

std::string Digest(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, /*LowerCase=*/true, /*Width=*/16) +
         llvm::utohexstr(hash.low64, /*LowerCase=*/true, /*Width=*/16);
}

const Source& Sources::Get(llvm::StringRef path) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[path];
  lock.unlock();
  std::call_once(entry.read, [&] {
    // Not a device or a pipe, which may never end.
    if (path == "-" || !llvm::sys::fs::is_regular_file(path)) return;
    entry.source.bytes = llvm::expectedToOptional(ReadFile(path));
    if (entry.source.bytes) entry.source.digest = Digest(*entry.source.bytes);
  });
  return entry.source;
}

}  // namespace weft::batch
