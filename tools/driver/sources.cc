#include "tools/driver/sources.h"

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/support/files.h"
#include "pipeline/support/source_text.h"
#include "pipeline/system/files.h"

namespace weft::driver {

namespace fs = llvm::sys::fs;

std::string Digest(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, /*LowerCase=*/true, /*Width=*/16) +
         llvm::utohexstr(hash.low64, /*LowerCase=*/true, /*Width=*/16);
}

bool MentionsClock(llvm::StringRef text) {
  return text.contains("__DATE__") || text.contains("__TIME__") || text.contains("__TIMESTAMP__");
}

void Sources::Fill(Entry& entry, llvm::StringRef path) {
  // Not a device or a pipe, which may never end.
  const llvm::ErrorOr<system::FileIdentity> identity = system::IdentifyFile(path);
  if (path != "-" && identity) entry.bytes = llvm::expectedToOptional(ReadFile(path));
  if (entry.bytes) {
    entry.digest = Digest(*entry.bytes);
    entry.reads_clock = MentionsClock(DecodeSourceText(*entry.bytes));
    entry.id = identity->id;
    // On Windows it may have opened under a name in another letter case.
    if (!kHasWindowsPaths) return;
  } else {
    entry.digest = "absent";
  }
  const std::scoped_lock lock(mutex_);
  entry.digest += " " + Digest(case_matcher_.Find(path).path);
}

const Sources::Entry& Sources::Get(llvm::StringRef path) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[path];
  lock.unlock();
  std::call_once(entry.read, [&] { Fill(entry, path); });
  return entry;
}

std::string Sources::Fingerprint(const std::set<std::string>& paths) {
  std::string text;
  // Numbered in order, since another checkout's files have other identities.
  std::map<fs::UniqueID, size_t> numbers;
  for (const std::string& path : paths) {
    const Entry& entry = Get(path);
    const size_t number = numbers.try_emplace(entry.id, numbers.size()).first->second;
    text += entry.digest + llvm::utostr(number) + " ";
  }
  return Digest(text);
}

}  // namespace weft::driver
