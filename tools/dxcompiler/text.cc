#include "tools/dxcompiler/text.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"

namespace weft::dxc {
namespace {

using namespace std::string_view_literals;

// UTF-32's comes before UTF-16's, which is the start of it.
constexpr std::pair<std::string_view, CodePage> kMarks[] = {
    {"\xEF\xBB\xBF"sv, kUtf8}, {"\xFF\xFE\0\0"sv, kUtf32},      {"\0\0\xFE\xFF"sv, kUtf32BigEndian},
    {"\xFF\xFE"sv, kUtf16},    {"\xFE\xFF"sv, kUtf16BigEndian},
};

template <typename Unit>
std::optional<std::string> FromUnits(llvm::StringRef bytes, bool is_big_endian,
                                     bool (*convert)(llvm::ArrayRef<Unit>, std::string&)) {
  if (bytes.size() % sizeof(Unit) != 0) return std::nullopt;
  const auto order = is_big_endian ? llvm::endianness::big : llvm::endianness::little;
  std::vector<Unit> units;
  for (size_t at = 0; at < bytes.size(); at += sizeof(Unit)) {
    units.push_back(llvm::support::endian::read<Unit>(bytes.data() + at, order));
  }
  std::string text;
  return convert(units, text) ? std::optional(text) : std::nullopt;
}

std::optional<std::string> ToUtf8(llvm::StringRef bytes, CodePage code_page) {
  if (code_page == kUtf16 || code_page == kUtf16BigEndian) {
    return FromUnits<llvm::UTF16>(bytes, code_page != kUtf16, llvm::convertUTF16ToUTF8String);
  }
  if (code_page == kUtf32 || code_page == kUtf32BigEndian) {
    return FromUnits<llvm::UTF32>(bytes, code_page != kUtf32, llvm::convertUTF32ToUTF8String);
  }
  return bytes.str();
}

}  // namespace

CodePage ConsumeMark(llvm::StringRef& bytes) {
  for (const auto& [mark, code_page] : kMarks) {
    if (bytes.consume_front(mark)) return code_page;
  }
  return kAnyBytes;
}

std::optional<std::string> Decode(llvm::StringRef bytes, CodePage code_page) {
  // Engines often say UTF-8 of whatever they have read, so a mark counts for more.
  const CodePage marked = ConsumeMark(bytes);
  std::optional<std::string> text = ToUtf8(bytes, marked != kAnyBytes ? marked : code_page);
  if (!text) return std::nullopt;
  // With zeros elsewhere too, it may be UTF-16 without a mark, or a binary.
  const llvm::StringRef trimmed = llvm::StringRef(*text).rtrim('\0');
  if (!trimmed.contains('\0')) text->resize(trimmed.size());
  return text;
}

std::optional<std::string> Narrow(Wide text) {
  std::string result;
  if (text == nullptr || !llvm::convertWideToUTF8(text, result)) return std::nullopt;
  return result;
}

std::wstring Widen(llvm::StringRef text) {
  std::wstring result;
  if (!llvm::ConvertUTF8toWide(text, result)) {
    llvm::ConvertUTF8toWide(llvm::json::fixUTF8(text), result);
  }
  return result;
}

}  // namespace weft::dxc
