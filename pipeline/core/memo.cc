#include "pipeline/core/memo.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace weft {
namespace {

constexpr size_t kBookkeepingBytes = 256;  // for each entry

}  // namespace

Memo::Key Memo::KeyOf(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return {hash.high64, hash.low64};
}

Memo::Key Memo::KeyOf(Key base, llvm::ArrayRef<uint64_t> more) {
  llvm::SmallVector<uint64_t, 8> words = {base.first, base.second};
  words.append(more.begin(), more.end());
  return KeyOf({reinterpret_cast<const char*>(words.data()), words.size_in_bytes()});
}

Memo::Entry Memo::Find(Key key) {
  if (const std::scoped_lock lock(mutex_); entries_.contains(key)) {
    recent_.splice(recent_.begin(), recent_, entries_[key]);
    return recent_.front().second;
  }
  Entry entry = shelf_ != nullptr ? shelf_->Find(key) : nullptr;
  if (entry != nullptr) Keep(key, entry);
  return entry;
}

void Memo::Store(Key key, std::string bytes) {
  if (shelf_ != nullptr) shelf_->Store(key, bytes);
  const auto owner = std::make_shared<std::pair<std::string, llvm::StringRef>>();
  owner->first = std::move(bytes);
  owner->second = owner->first;
  Keep(key, {owner, &owner->second});
}

size_t Memo::size_in_bytes() {
  const std::scoped_lock lock(mutex_);
  return size_;
}

void Memo::Keep(Key key, Entry entry) {
  const std::scoped_lock lock(mutex_);
  Forget(key);
  size_ += entry->size() + kBookkeepingBytes;
  entries_[key] = recent_.emplace(recent_.begin(), key, std::move(entry));
  while (size_ > capacity_) Forget(recent_.back().first);
}

void Memo::Forget(Key key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return;
  size_ -= found->second->second->size() + kBookkeepingBytes;
  recent_.erase(found->second);
  entries_.erase(found);
}

}  // namespace weft
