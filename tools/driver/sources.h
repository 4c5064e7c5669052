// The disk as a session sees it. Each file is read and hashed once, however many compilations
// include it, so all of them also see the same contents while someone edits.

#ifndef TOOLS_DRIVER_SOURCES_H_
#define TOOLS_DRIVER_SOURCES_H_

#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/support/paths.h"

namespace weft::driver {

// 32 hexadecimal digits.
std::string Digest(llvm::StringRef bytes);

// Whether the text names a macro of the date or the time.
bool MentionsClock(llvm::StringRef text);

// For any thread.
class Sources {
 public:
  // Nothing if the file cannot be read. The result lives as long as this object.
  const std::optional<std::string>& Read(llvm::StringRef path) { return Get(path).bytes; }

  // Whether the file may expand to the date or the time.
  bool ReadsClock(llvm::StringRef path) { return Get(path).reads_clock; }

  // A digest of all that a compilation can learn by looking for these files: their contents, which
  // of them are one file, as `#pragma once` asks, and for those that are absent, what is there in
  // another letter case.
  std::string Fingerprint(const std::set<std::string>& paths);

 private:
  struct Entry {
    std::once_flag read;
    std::optional<std::string> bytes;
    std::string digest;  // of the bytes, or else of what was found instead
    bool reads_clock = false;
    llvm::sys::fs::UniqueID id = {0, 0};
  };

  const Entry& Get(llvm::StringRef path);
  void Fill(Entry& entry, llvm::StringRef path);

  std::mutex mutex_;
  llvm::StringMap<Entry> entries_;
  CaseMatcher case_matcher_;
};

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_SOURCES_H_
