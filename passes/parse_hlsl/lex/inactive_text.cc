#include "passes/parse_hlsl/lex/inactive_text.h"

#include <bit>
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/lex/byte_block.h"

namespace weft::hlsl {
namespace {

// Keeps a flag for each `#if` that is open: whether it has had its `#else`. Returns false if the
// directive is for Clang to read.
bool Follow(llvm::StringRef directive, llvm::SmallVectorImpl<bool>& open) {
  const llvm::StringRef word = directive.take_while(llvm::isLower);
  if (!llvm::StringRef(" \t\n(\"<").contains(directive.data()[word.size()])) return false;
  if (llvm::is_contained({"if", "ifdef", "ifndef"}, word)) {
    open.push_back(false);
  } else if (word == "elif" || word == "else") {
    if (open.empty() || open.back()) return false;
    open.back() = word == "else";
  } else if (word == "endif") {
    if (open.empty()) return false;
    open.pop_back();
  } else {
    return llvm::is_contained({"define", "undef", "include", "pragma", "error"}, word);
  }
  return true;
}

bool MayQuote(llvm::StringRef text) {
  return llvm::any_of(text, [](char c) { return c == '"' || c == '\''; });
}

// The offset of the line end that is outside a comment and no backslash's, or npos if in doubt.
size_t EndOfLine(llvm::StringRef text, size_t start) {
  constexpr size_t kDoubt = llvm::StringRef::npos;
  for (size_t at = start;;) {
    const size_t end = text.find('\n', at);
    if (end == kDoubt) return kDoubt;
    const llvm::StringRef line = TrimEnd(text.slice(at, end));
    const size_t slash = line.find('/');
    const bool is_plain = slash == kDoubt || (line.substr(slash).starts_with("//") &&
                                              !MayQuote(text.slice(start, at + slash)));
    if (const size_t comment = is_plain ? kDoubt : line.find("/*", slash); comment != kDoubt) {
      const llvm::StringRef before = text.slice(start, at + comment);
      const size_t close = text.find("*/", at + comment + 2);
      // It may be no comment, end at a spliced line, or have a directive after it.
      if (close == kDoubt || MayQuote(before) || before.contains('/') ||
          text.slice(at + comment, close).contains('\\') ||
          (before.empty() && !text.substr(close + 2).starts_with("\n"))) {
        return kDoubt;
      }
      at = close + 2;
    } else if (!line.ends_with("\\")) {
      return end;
    } else if (line.ends_with("/\\") || line.ltrim().size() == 1) {
      return kDoubt;
    } else {
      at = end + 1;
    }
  }
}

// The start of the first line from `start` on that may have a directive, a block comment or a
// splice in it.
size_t SkipDullLines(llvm::StringRef text, size_t start) {
  size_t at = start;
  for (; at + ByteBlock::kSize < text.size(); at += ByteBlock::kSize) {
    const ByteBlock block(text.data() + at);
    const ByteBlock::Set comments =
        block.Where<'/'>() & ByteBlock(text.data() + at + 1).Where<'*'>();
    if (const ByteBlock::Set found = block.Where<'#', '\\'>() | comments) {
      at += std::countr_zero(found);
      break;
    }
  }
  while (at > start && text[at - 1] != '\n') --at;
  return at;
}

size_t LengthWithoutRawStrings(llvm::StringRef text) {
  llvm::SmallVector<bool, 8> open;
  size_t length = 0;
  for (size_t start = 0;;) {
    start = SkipDullLines(text, start);
    if (open.empty()) length = start;
    while (start < text.size() && (text[start] == ' ' || text[start] == '\t')) ++start;
    const size_t end = EndOfLine(text, start);
    if (end == llvm::StringRef::npos || (end != start && !llvm::isPrint(text[start])))
      return length;
    if (text[start] == '#' && !Follow(text.drop_front(start + 1).ltrim(" \t"), open)) return length;
    start = end + 1;
  }
}

}  // namespace

size_t LengthOfInactiveText(llvm::StringRef text) {
  const llvm::StringRef lines = text.take_front(LengthWithoutRawStrings(text));
  for (size_t quote = 0; (quote = lines.find('"', quote + 1)) != llvm::StringRef::npos;) {
    // After a line end, the R may be on the line that is spliced to this one.
    if (lines[quote - 1] == 'R' || lines[quote - 1] == '\n') {
      return LengthWithoutRawStrings(lines.take_front(quote));
    }
  }
  return lines.size();
}

}  // namespace weft::hlsl
