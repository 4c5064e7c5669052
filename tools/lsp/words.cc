#include "tools/lsp/words.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/support/source_text.h"

namespace weft::lsp {
namespace {

// The tokens between the parentheses, if these begin with `#define NAME(`.
llvm::ArrayRef<RawToken> ParametersOf(llvm::ArrayRef<RawToken> directive) {
  constexpr size_t kHead = 4;
  const bool has_some = directive.size() > kHead && directive[1].text == "define" &&
                        directive[3].text == "(" && directive[3].offset == directive[2].end();
  if (!has_some) return {};
  return directive.drop_front(kHead).take_until(
      [](const RawToken& it) { return it.text == ")" || it.starts_line; });
}

}  // namespace

const Words::InFile& Words::In(llvm::StringRef path) {
  if (const auto known = known_.find(path); known != known_.end()) return known->second;
  InFile& file = known_[path.str()];
  std::string text = DecodeSourceText(files_.Read(path).value_or(""));
  if (!llvm::StringRef(text).contains(word_)) return file;
  file.text = Text(std::move(text));
  const llvm::ArrayRef<RawToken> tokens = file.text.tokens();
  const auto is_word = [&](const RawToken& token) { return token.text == word_; };
  bool is_parameter = false;
  for (const auto [i, token] : llvm::enumerate(tokens)) {
    if (token.starts_line)
      is_parameter =
          token.in_directive && llvm::any_of(ParametersOf(tokens.drop_front(i)), is_word);
    if (is_word(token) && !is_parameter) file.tokens.push_back(&token);
  }
  return file;
}

}  // namespace weft::lsp
