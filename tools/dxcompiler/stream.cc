#include "tools/dxcompiler/stream.h"

#include <algorithm>
#include <cstdint>

#include "llvm/ADT/StringRef.h"
#include "tools/dxcompiler/blobs.h"

namespace weft::dxc {
namespace {

class Stream final : public Object<IStream> {
 public:
  explicit Stream(IDxcBlob* blob) : blob_(blob), bytes_(BytesOf(blob)) {
    if (const auto text = As<IDxcBlobUtf8>(blob))
      bytes_ = bytes_.take_front(text->GetStringLength());
  }

  Status Read(void* bytes, Count size, Count* done) override {
    if (bytes == nullptr || done == nullptr) return kNullPointer;
    const llvm::StringRef part = bytes_.substr(position_, size);
    std::ranges::copy(part, static_cast<char*>(bytes));
    position_ += * done = part.size();
    return part.size() == size ? kOk : kOkButShort;
  }

  Status Seek(int64_t distance, Origin origin, uint64_t* position) override {
    if (position != nullptr) *position = 0;
    if (origin > kEnd) return kBadStreamFunction;
    const uint64_t origins[] = {0, position_, bytes_.size()};
    const uint64_t target = origins[origin] + distance;
    if (target > bytes_.size()) return kFailed;
    position_ = target;
    if (position != nullptr) *position = target;
    return kOk;
  }

  Status Stat(Facts* facts, uint32_t) override {
    constexpr uint32_t kIsStream = 2;
    if (facts == nullptr) return kNullPointer;
    *facts = {.type = kIsStream, .size = bytes_.size()};
    return kOk;
  }

  Status Write(const void*, Count, Count*) override { return kStreamIsReadOnly; }
  Status SetSize(uint64_t) override { return kStreamIsReadOnly; }

  // DXC's stream lacks these too.
  Status CopyTo(IStream*, uint64_t, uint64_t*, uint64_t*) override { return kNotImplemented; }
  Status Commit(uint32_t) override { return kNotImplemented; }
  Status Revert() override { return kNotImplemented; }
  Status LockRegion(uint64_t, uint64_t, uint32_t) override { return kNotImplemented; }
  Status UnlockRegion(uint64_t, uint64_t, uint32_t) override { return kNotImplemented; }
  Status Clone(IStream**) override { return kNotImplemented; }

 private:
  const Ref<IDxcBlob> blob_;
  llvm::StringRef bytes_;
  uint64_t position_ = 0;
};

}  // namespace

Ref<IStream> MakeStream(IDxcBlob* blob) { return Make<Stream>(blob); }

}  // namespace weft::dxc
