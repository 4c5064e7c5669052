#include "passes/parse_hlsl/syntax/journal.h"

#include <cstring>
#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace weft::hlsl {

void Journal::Note(Request request) {
  constexpr size_t kMaxRequests = 64;
  if (!is_open()) return;
  const bool is_repeat = llvm::any_of(effects_->requests, [&](const Request& old) {
    return old.name == request.name && old.overload == request.overload &&
           old.types == request.types && old.is_call >= request.is_call;
  });
  if (is_repeat) return;
  if (effects_->requests.size() == kMaxRequests) return Instantiate();
  effects_->requests.push_back(std::move(request));
}

bool Journal::Unseal(const void* address) {
  const auto found = sealed_.find(address);
  if (found == sealed_.end()) return false;
  const Object& object = found->second;
  is_spoilt_ |= std::memcmp(address, object.copy, object.size) != 0;
  unsealed_.push_back(object);
  sealed_.erase(found);
  return true;
}

void Journal::Interrupt(llvm::function_ref<void()> read) {
  const std::vector<Object> own = unsealed_;
  read();
  for (const Object& object : own) Unseal(object.address);
}

Effects* Journal::TurnTo(Effects* effects) {
  for (Object& object : unsealed_) {
    if (object.copy == nullptr) object.copy = copies_.Allocate(object.size, 1);
    std::memcpy(object.copy, object.address, object.size);
    sealed_[object.address] = object;
  }
  unsealed_.clear();
  return std::exchange(effects_, effects);
}

bool Journal::Close() {
  TurnTo(nullptr);
  return !is_spoilt_ && llvm::all_of(llvm::make_second_range(sealed_), [](const Object& object) {
    return std::memcmp(object.address, object.copy, object.size) == 0;
  });
}

}  // namespace weft::hlsl
