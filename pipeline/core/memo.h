// What one compilation has worked out and another may reuse, under a digest of all that it depends
// on. A pass must give the same result with a memo as without one, and any entry may be gone at any
// time. An entry is read only by the build of weft that wrote it, so its format is no promise.

#ifndef PIPELINE_CORE_MEMO_H_
#define PIPELINE_CORE_MEMO_H_

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace weft {

// For any thread.
class Memo {
 public:
  using Key = std::pair<uint64_t, uint64_t>;
  // Its bytes are aligned as `new` aligns. It stays whole while it is held.
  using Entry = std::shared_ptr<const llvm::StringRef>;

  // Where entries outlast the process.
  class Shelf {
   public:
    virtual ~Shelf() = default;
    virtual Entry Find(Key key) = 0;
    virtual void Store(Key key, llvm::StringRef bytes) = 0;
  };

  static constexpr size_t kUsualCapacity = size_t{64} << 20;

  // Beyond `capacity` bytes, it forgets what was used longest ago. `shelf` may be null.
  explicit Memo(Shelf* shelf = nullptr, size_t capacity = kUsualCapacity)
      : shelf_(shelf), capacity_(capacity) {}

  static Key KeyOf(llvm::StringRef bytes);
  static Key KeyOf(Key base, llvm::ArrayRef<uint64_t> more);

  // Null if there is none.
  Entry Find(Key key);
  // Replaces what the key had.
  void Store(Key key, std::string bytes);

  size_t size_in_bytes();

 private:
  using Recent = std::list<std::pair<Key, Entry>>;

  void Keep(Key key, Entry entry);
  void Forget(Key key);

  Shelf* const shelf_;
  const size_t capacity_;

  std::mutex mutex_;  // guards what follows
  Recent recent_;     // the last used comes first
  std::map<Key, Recent::iterator> entries_;
  size_t size_ = 0;
};

}  // namespace weft

#endif  // PIPELINE_CORE_MEMO_H_
