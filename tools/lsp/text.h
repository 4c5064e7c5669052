// A file's text, between the compiler's offsets in bytes and the protocol's lines and columns,
// which count from 0 and in UTF-16's units. A line ends with "\n", "\r\n" or "\r".

#ifndef TOOLS_LSP_TEXT_H_
#define TOOLS_LSP_TEXT_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"
#include "passes/parse_hlsl/lex/raw_tokens.h"

namespace weft::lsp {

using hlsl::RawToken;

struct Point {
  // Nothing unless the value is a position of the protocol.
  static std::optional<Point> From(const llvm::json::Value* value);

  unsigned line = 0;
  unsigned character = 0;
};

class Text {
 public:
  Text() : Text("") {}
  explicit Text(std::string bytes);

  const std::string& str() const { return *bytes_; }
  llvm::StringRef Slice(unsigned begin, unsigned end) const {
    return llvm::StringRef(str()).slice(begin, end);
  }

  // A point beyond the end of its line, or of the text, is that end.
  unsigned OffsetOf(Point point) const;
  Point PointAt(unsigned offset) const;
  llvm::json::Value RangeOf(unsigned begin, unsigned end) const;

  unsigned LineOf(unsigned offset) const;
  unsigned LineStart(unsigned line) const;
  unsigned LineEnd(unsigned line) const;  // before its line break

  llvm::ArrayRef<RawToken> tokens() const;
  // Those that begin before the offset.
  llvm::ArrayRef<RawToken> TokensBefore(unsigned offset) const;
  // The word that the offset is in or just after, or null.
  const RawToken* WordAt(unsigned offset) const;

 private:
  std::unique_ptr<const std::string> bytes_;  // stays in place for the tokens
  std::vector<unsigned> line_starts_ = {0};
  bool is_ascii_;
  mutable std::optional<std::vector<RawToken>> tokens_;
};

inline bool IsWordCharacter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

// Whether the pattern's letters occur in the name in their order, in any case.
bool MatchesLoosely(llvm::StringRef name, llvm::StringRef pattern);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_TEXT_H_
