#include "pipeline/support/source_text.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"

namespace weft {
namespace {

constexpr llvm::StringLiteral kUtf8Mark = "\xEF\xBB\xBF";
constexpr char kControlZ = '\x1A';

struct StrayCharacter {
  uint32_t point;
  uint8_t windows_1252;
  llvm::StringLiteral name;
};

constexpr StrayCharacter kStrayCharacters[] = {
    {0x00A0, 0xA0, "no-break space"}, {0x200B, 0, "zero-width space"},
    {0x2013, 0x96, "en dash"},        {0x2014, 0x97, "em dash"},
    {0x2018, 0x91, "curly quote"},    {0x2019, 0x92, "curly quote"},
    {0x201C, 0x93, "curly quote"},    {0x201D, 0x94, "curly quote"},
    {0x2212, 0, "minus sign"},        {0x3000, 0, "ideographic space"},
    {0xFEFF, 0, "byte-order mark"},
};

// Without a mark, UTF-16 shows in the zero halves of its ASCII characters, which any program has.
std::optional<llvm::endianness> Utf16Order(llvm::StringRef bytes) {
  if (bytes.starts_with("\xFF\xFE")) return llvm::endianness::little;
  if (bytes.starts_with("\xFE\xFF")) return llvm::endianness::big;
  const llvm::StringRef start = bytes.take_front(1024);
  if (!start.contains('\0')) return std::nullopt;
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0' ? 1 : 0;
  if (std::max(zeros[0], zeros[1]) * 16 < start.size()) return std::nullopt;
  if (zeros[1] > 4 * zeros[0]) return llvm::endianness::little;
  if (zeros[0] > 4 * zeros[1]) return llvm::endianness::big;
  return std::nullopt;
}

// Half a surrogate pair or half a code unit becomes U+FFFD, which is an error outside comments.
std::string FromUtf16(llvm::StringRef bytes, llvm::endianness order) {
  const auto unit_at = [&](size_t i) -> uint32_t {
    return i + 2 <= bytes.size() ? llvm::support::endian::read16(bytes.data() + i, order) : 0xFFFD;
  };
  if (bytes.size() % 2 != 0 && bytes.back() == kControlZ) bytes = bytes.drop_back();
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 2) {
    uint32_t point = unit_at(i);
    if (point >> 10 == 0x36 && unit_at(i + 2) >> 10 == 0x37) {
      point = 0x10000 + ((point & 0x3FF) << 10 | (unit_at(i + 2) & 0x3FF));
      i += 2;
    } else if (point >> 11 == 0x1B) {
      point = 0xFFFD;
    }
    char encoded[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char* end = encoded;
    llvm::ConvertCodePointToUTF8(point, end);
    text.append(encoded, end);
  }
  return text;
}

void UnifyLineEnds(std::string& text) {
  size_t end = text.find('\r');
  if (end == std::string::npos) return;
  for (size_t i = end; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[end++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(end);
}

// The second byte of a Shift-JIS character may be that of a backslash. At the end of a `//` comment
// it would join the next line to the comment, so there it becomes a question mark.
void DefuseShiftJisBackslashes(std::string& text) {
  for (size_t at = text.find("\\\n", 1); at != std::string::npos; at = text.find("\\\n", at + 1)) {
    if (static_cast<uint8_t>(text[at - 1]) < 0x81) continue;
    const size_t start = text.rfind('\n', at) + 1;
    const llvm::StringRef line(text.data() + start, at - start);
    const llvm::UTF8* bytes = line.bytes_begin();
    if (!line.contains("//") || llvm::isLegalUTF8String(&bytes, line.bytes_end())) continue;
    size_t i = 0;
    while (i < line.size()) {
      const auto byte = static_cast<uint8_t>(line[i]);
      i += (byte >= 0x81 && byte <= 0x9F) || (byte >= 0xE0 && byte <= 0xFC) ? 2 : 1;
    }
    if (i > line.size()) text[at] = '?';
  }
}

}  // namespace

std::string DecodeSourceText(std::string bytes) {
  if (const std::optional<llvm::endianness> order = Utf16Order(bytes)) {
    bytes = FromUtf16(bytes, *order);
  }
  if (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  UnifyLineEnds(bytes);
  if (const size_t last = bytes.find_last_not_of('\n');
      last != std::string::npos && bytes[last] == kControlZ) {
    bytes.resize(bytes.find_last_not_of(kControlZ, last) + 1);
  }
  if (!bytes.ends_with('\n')) bytes += '\n';
  DefuseShiftJisBackslashes(bytes);
  return bytes;
}

std::string DescribeStrayCharacter(std::string_view text) {
  const llvm::UTF8* start = llvm::StringRef(text).bytes_begin();
  if (text.starts_with('\x1B')) return "escape character, as in a terminal's colour codes (U+001B)";
  if (text.empty() || *start < 0x80) return "";
  const uint8_t byte = *start;
  llvm::UTF32 point = 0;
  const bool is_utf8 = llvm::convertUTF8Sequence(&start, start + text.size(), &point,
                                                 llvm::strictConversion) == llvm::conversionOK;
  for (const StrayCharacter& stray : kStrayCharacters) {
    if (is_utf8 ? stray.point != point : stray.windows_1252 != byte) continue;
    return stray.name.str() + " (U+" + llvm::utohexstr(stray.point, false, 4) + ")";
  }
  return is_utf8 ? "character U+" + llvm::utohexstr(point, false, 4)
                 : "byte 0x" + llvm::utohexstr(byte);
}

}  // namespace weft
