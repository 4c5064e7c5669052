#include "tools/lsp/brackets.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace weft::lsp {
namespace {

bool EndsStatement(const RawToken& token) {
  return llvm::is_contained({";", "{", "}"}, token.text);
}
bool Opens(const RawToken& token) { return token.text == "(" || token.text == "["; }
bool Closes(const RawToken& token) { return token.text == ")" || token.text == "]"; }

// The name before `<arguments>`, if the tokens end with those.
const RawToken* CalleeAtEnd(llvm::ArrayRef<RawToken> tokens) {
  int depth = 0;
  for (const RawToken& token : llvm::reverse(tokens)) {
    if (token.kind == RawToken::Kind::kComment) continue;
    if (token.text == ";") return nullptr;
    if (token.text == ">" || token.text == ">>") {
      depth += static_cast<int>(token.text.size());
    } else if (depth == 0) {
      return token.kind == RawToken::Kind::kWord ? &token : nullptr;
    } else if (token.text == "<") {
      --depth;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<OpenBracket> OpenBrackets(llvm::ArrayRef<RawToken> tokens,
                                      llvm::function_ref<bool(const RawToken&)> is_template) {
  std::vector<OpenBracket> open;
  unsigned depth = 0;
  unsigned commas = 0;
  while (!tokens.empty() && !EndsStatement(tokens.back())) {
    const RawToken& token = tokens.consume_back();
    depth += Closes(token) ? 1 : 0;
    commas += token.text == "," && depth == 0 ? 1 : 0;
    if (!Opens(token)) continue;
    const RawToken* callee = token.text == "(" ? CalleeAtEnd(tokens) : nullptr;
    if (depth == 0) {
      open.push_back({&token, callee, std::exchange(commas, 0)});
    } else if (--depth == 0 && callee != nullptr && is_template && is_template(*callee)) {
      tokens = tokens.take_front(callee - tokens.begin());
    }
  }
  return open;
}

std::string MissingClosers(llvm::ArrayRef<OpenBracket> open, llvm::ArrayRef<RawToken> rest) {
  unsigned depth = 0;
  for (const RawToken& token : rest.take_until(EndsStatement)) {
    depth += Opens(token) ? 1 : 0;
    if (!Closes(token)) continue;
    if (depth > 0) {
      --depth;
    } else if (!open.empty()) {
      open.consume_front();
    }
  }
  std::string closers;
  for (const OpenBracket& bracket : open) closers += bracket.token->text == "(" ? ')' : ']';
  return closers;
}

}  // namespace weft::lsp
