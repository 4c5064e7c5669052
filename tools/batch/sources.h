// The source files of a batch. Each is read and hashed once, however many jobs include it, so all
// jobs also see the same contents while someone edits.

#ifndef TOOLS_BATCH_SOURCES_H_
#define TOOLS_BATCH_SOURCES_H_

#include <mutex>
#include <optional>
#include <string>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

namespace weft::batch {

// 32 hexadecimal digits.
std::string Digest(llvm::StringRef bytes);

struct Source {
  std::optional<std::string> bytes;  // nothing if the file cannot be read
  std::string digest;                // empty likewise
};

class Sources {
 public:
  // For any thread. The result lives as long as this object.
  const Source& Get(llvm::StringRef path);

 private:
  struct Entry {
    std::once_flag read;
    Source source;
  };

  std::mutex mutex_;
  llvm::StringMap<Entry> entries_;
};

}  // namespace weft::batch

#endif  // TOOLS_BATCH_SOURCES_H_
