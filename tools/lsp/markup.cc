#include "tools/lsp/markup.h"

#include "llvm/ADT/StringExtras.h"

namespace weft::lsp {

Markup& Markup::AddCode(llvm::StringRef code) {
  std::string fence = "```";
  while (code.contains(fence)) fence += '`';
  if (!code.empty()) Add(is_markdown_ ? fence + "hlsl\n" + code.str() + "\n" + fence : code.str());
  return *this;
}

Markup& Markup::AddText(llvm::StringRef text) {
  std::string escaped;
  for (const auto [i, letter] : llvm::enumerate(text)) {
    const bool starts_line = i == 0 || text[i - 1] == '\n';
    const llvm::StringRef before_number = text.take_front(i).rtrim("0123456789");
    const bool numbers_item = (letter == '.' || letter == ')') && !starts_line &&
                              (before_number.empty() || before_number.ends_with("\n"));
    const bool is_in_word = !starts_line && llvm::isAlnum(text[i - 1]) && i + 1 < text.size() &&
                            llvm::isAlnum(text[i + 1]);
    if (numbers_item || llvm::StringRef("\\`*[]<&|~").contains(letter) ||
        (letter == '_' && !is_in_word) ||
        (starts_line && llvm::StringRef("#>=-+").contains(letter))) {
      escaped += '\\';
    }
    // Two spaces keep a line's end.
    escaped += letter == '\n' ? "  \n" : std::string(1, letter);
  }
  if (!text.empty()) Add(is_markdown_ ? escaped : text.str());
  return *this;
}

json::Value Markup::ToJson() const {
  return json::Object{{"kind", is_markdown_ ? "markdown" : "plaintext"}, {"value", Utf8(value_)}};
}

}  // namespace weft::lsp
