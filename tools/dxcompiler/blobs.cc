#include "tools/dxcompiler/blobs.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "tools/dxcompiler/text.h"

namespace weft::dxc {
namespace {

struct Contents {
  llvm::StringRef bytes;
  std::optional<CodePage> code_page;
  std::shared_ptr<const void> owner;
};

template <typename Interface>
class Blob : public Object<Interface> {
 public:
  explicit Blob(Contents contents) : contents_(std::move(contents)) {}

  const void* GetBufferPointer() final { return contents_.bytes.data(); }
  size_t GetBufferSize() final { return contents_.bytes.size(); }

  Status GetEncoding(Bool* is_known, CodePage* code_page) final {
    if (is_known == nullptr || code_page == nullptr) return kNullPointer;
    *is_known = contents_.code_page.has_value();
    *code_page = contents_.code_page.value_or(kAnyBytes);
    return kOk;
  }

 private:
  const Contents contents_;
};

template <typename Interface, typename Character>
class StringBlob final : public Blob<Interface> {
 public:
  using Blob<Interface>::Blob;

  const Character* GetStringPointer() override {
    static constexpr Character kEmpty = 0;
    return IsEmpty() ? &kEmpty : static_cast<const Character*>(this->GetBufferPointer());
  }

  size_t GetStringLength() override {
    return IsEmpty() ? 0 : (this->GetBufferSize() / sizeof(Character)) - 1;
  }

 private:
  bool IsEmpty() { return this->GetBufferSize() == 0; }
};

// Empty if strings are not in this encoding.
llvm::StringRef ClosingZero(std::optional<CodePage> code_page) {
  if (code_page == kWide) return {"\0\0\0", sizeof(wchar_t)};
  return {"", code_page == kUtf8 ? 1U : 0U};
}

bool IsClosed(llvm::StringRef bytes, llvm::StringRef zero) {
  return !zero.empty() && bytes.size() % zero.size() == 0 && bytes.ends_with(zero);
}

// Gives the encoding, for once the mark is gone, only the blob can tell what it said.
std::optional<CodePage> ConsumeStatedMark(llvm::StringRef& bytes, std::optional<CodePage> stated) {
  if (stated.value_or(kAnyBytes) == kAnyBytes) return stated;
  const CodePage marked = ConsumeMark(bytes);
  return marked != kAnyBytes ? marked : stated;
}

}  // namespace

Ref<IDxcBlobEncoding> ViewBlob(llvm::StringRef bytes, std::optional<CodePage> code_page,
                               std::shared_ptr<const void> owner) {
  code_page = ConsumeStatedMark(bytes, code_page);
  const llvm::StringRef zero = ClosingZero(code_page);
  if (bytes.empty() || bytes == zero) bytes = {};
  Contents contents = {bytes, code_page, std::move(owner)};
  if (zero.empty() || !(bytes.empty() || IsClosed(bytes, zero))) {
    return Make<Blob<IDxcBlobEncoding>>(std::move(contents));
  }
  if (code_page == kUtf8) return Make<StringBlob<IDxcBlobUtf8, char>>(std::move(contents));
  return Make<StringBlob<IDxcBlobWide, wchar_t>>(std::move(contents));
}

Ref<IDxcBlobEncoding> CopyBlob(llvm::StringRef bytes, std::optional<CodePage> code_page) {
  code_page = ConsumeStatedMark(bytes, code_page);
  const llvm::StringRef zero = ClosingZero(code_page);
  const auto copy = std::make_shared<std::string>(bytes);
  if (!IsClosed(bytes, zero)) *copy += zero;
  return ViewBlob(*copy, code_page, copy);
}

Ref<IDxcBlobEncoding> TextBlob(llvm::StringRef text, CodePage code_page) {
  if (code_page == kUtf8) return CopyBlob(text, kUtf8);
  const std::wstring wide = Widen(text);
  return CopyBlob({reinterpret_cast<const char*>(wide.data()), wide.size() * sizeof(wchar_t)},
                  kWide);
}

llvm::StringRef BytesOf(IDxcBlob* blob) {
  return {static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()};
}

std::optional<CodePage> EncodingOf(IDxcBlob* blob) {
  const Ref<IDxcBlobEncoding> encoded = As<IDxcBlobEncoding>(blob);
  // A client's own blob may write a BOOL of four bytes.
  alignas(uint32_t) Bool is_known[sizeof(uint32_t) / sizeof(Bool)] = {};
  CodePage code_page = kAnyBytes;
  if (!encoded || Failed(encoded->GetEncoding(is_known, &code_page)) || !is_known[0]) {
    return std::nullopt;
  }
  return code_page;
}

std::optional<std::string> TextOf(IDxcBlob* blob) {
  return Decode(BytesOf(blob), EncodingOf(blob).value_or(kAnyBytes));
}

}  // namespace weft::dxc
