// What one compilation has worked out and another may reuse, under a digest of all that it depends
// on. A pass must give the same result with a memo as without one. For any thread.

#ifndef PIPELINE_CORE_MEMO_H_
#define PIPELINE_CORE_MEMO_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace weft {

class Memo {
 public:
  // Appends the words that were stored, if any were.
  bool Find(uint64_t digest, std::vector<uint32_t>& words) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(digest);
    if (found != entries_.end()) llvm::append_range(words, found->second);
    return found != entries_.end();
  }

  void Store(uint64_t digest, llvm::ArrayRef<uint32_t> words) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() == kMaxEntries) entries_.clear();
    entries_.try_emplace(digest, words.begin(), words.end());
  }

 private:
  static constexpr size_t kMaxEntries = 1 << 18;

  std::mutex mutex_;
  std::unordered_map<uint64_t, std::vector<uint32_t>> entries_;
};

}  // namespace weft

#endif  // PIPELINE_CORE_MEMO_H_
