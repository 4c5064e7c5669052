#include "tools/lsp/text.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace weft::lsp {
namespace {

namespace json = llvm::json;

struct Character {
  unsigned bytes;
  unsigned units;
};

// A byte that is not UTF-8 is one character, as it is to an editor.
Character FirstOf(llvm::StringRef text) {
  const unsigned bytes = llvm::getUTF8SequenceSize(text.bytes_begin(), text.bytes_end());
  return {std::max(bytes, 1U), bytes == 4 ? 2U : 1U};
}

json::Value ToJson(Point point) {
  return json::Object{{"line", point.line}, {"character", point.character}};
}

}  // namespace

std::optional<Point> Point::From(const json::Value* value) {
  const json::Object* fields = value != nullptr ? value->getAsObject() : nullptr;
  if (fields == nullptr) return std::nullopt;
  const int64_t line = fields->getInteger("line").value_or(-1);
  const int64_t character = fields->getInteger("character").value_or(-1);
  if (line < 0 || character < 0) return std::nullopt;
  const auto clamp = [](int64_t number) {
    return static_cast<unsigned>(std::min<int64_t>(number, INT32_MAX));
  };
  return Point{clamp(line), clamp(character)};
}

Text::Text(std::string bytes)
    : bytes_(std::make_unique<std::string>(std::move(bytes))), is_ascii_(llvm::isASCII(*bytes_)) {
  const std::string& text = *bytes_;
  for (unsigned i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) line_starts_.push_back(i + 1);
  }
}

unsigned Text::LineOf(unsigned offset) const {
  return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1;
}

unsigned Text::LineStart(unsigned line) const {
  return line < line_starts_.size() ? line_starts_[line] : str().size();
}

unsigned Text::LineEnd(unsigned line) const {
  return LineStart(line) + Slice(LineStart(line), LineStart(line + 1)).rtrim("\r\n").size();
}

unsigned Text::OffsetOf(Point point) const {
  unsigned offset = LineStart(point.line);
  const unsigned end = LineEnd(point.line);
  for (unsigned units = 0; offset < end && units < point.character;) {
    const Character next = FirstOf(Slice(offset, end));
    offset += next.bytes;
    units += next.units;
  }
  return offset;
}

Point Text::PointAt(unsigned offset) const {
  Point point = {.line = LineOf(offset)};
  if (is_ascii_) return {point.line, offset - LineStart(point.line)};
  for (llvm::StringRef rest = Slice(LineStart(point.line), offset); !rest.empty();) {
    const Character next = llvm::isASCII(rest.front()) ? Character{1, 1} : FirstOf(rest);
    rest = rest.drop_front(next.bytes);
    point.character += next.units;
  }
  return point;
}

json::Value Text::RangeOf(unsigned begin, unsigned end) const {
  return json::Object{{"start", ToJson(PointAt(begin))}, {"end", ToJson(PointAt(end))}};
}

llvm::ArrayRef<RawToken> Text::tokens() const {
  if (!tokens_) tokens_ = hlsl::RawTokens(str());
  return *tokens_;
}

llvm::ArrayRef<RawToken> Text::TokensBefore(unsigned offset) const {
  const llvm::ArrayRef<RawToken> all = tokens();
  return {all.begin(), std::ranges::lower_bound(all, offset, {}, &RawToken::offset)};
}

const RawToken* Text::WordAt(unsigned offset) const {
  for (const RawToken& token : llvm::reverse(TokensBefore(offset + 1).take_back(2))) {
    if (token.kind == RawToken::Kind::kWord && offset <= token.end()) return &token;
  }
  return nullptr;
}

bool MatchesLoosely(llvm::StringRef name, llvm::StringRef pattern) {
  for (const char letter : name) {
    if (!pattern.empty() && llvm::toLower(letter) == llvm::toLower(pattern.front())) {
      pattern = pattern.drop_front();
    }
  }
  return pattern.empty();
}

}  // namespace weft::lsp
