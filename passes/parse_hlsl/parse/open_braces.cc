#include "passes/parse_hlsl/parse/open_braces.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace weft::hlsl {
namespace {

// The first token of a statement or a declaration.
struct Head {
  Tok kind = Tok::kEnd;
  unsigned indentation = 0;  // of its line
};

struct Brace {
  Position position;
  Head head;
};

llvm::SmallVector<size_t> FindUnclosed(llvm::ArrayRef<Token> tokens) {
  llvm::SmallVector<size_t> open;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (token.kind == Tok::kLeftBrace) open.push_back(index);
    if (token.kind == Tok::kRightBrace && !open.empty()) open.pop_back();
  }
  return open;
}

bool EndsStatement(Tok kind) {
  return kind == Tok::kSemicolon || kind == Tok::kLeftBrace || kind == Tok::kRightBrace;
}

// Whether a line that begins so is outside the brace. Namespaces and labels are often not indented.
bool Leaves(const Brace& brace, Tok first, unsigned indentation) {
  if (first == Tok::kEnd) return true;
  if (brace.head.kind == Tok::kNamespace) return false;
  const bool may_be_level =
      llvm::is_contained({Tok::kRightBrace, Tok::kLeftBrace, Tok::kCase, Tok::kDefault}, first);
  return may_be_level ? indentation < brace.head.indentation
                      : indentation <= brace.head.indentation;
}

}  // namespace

void CloseOpenBraces(std::vector<Token>& tokens, Reporter& reporter) {
  const llvm::SmallVector<size_t> unclosed = FindUnclosed(tokens);
  if (unclosed.empty()) return;
  // The one that lacks its end is the first of those, or inside it.
  size_t start = unclosed.front();
  while (start > 0 && !EndsStatement(tokens[start - 1].kind)) --start;
  std::vector<Token> mended(tokens.begin(), tokens.begin() + static_cast<ptrdiff_t>(start));

  size_t missing = unclosed.size();
  llvm::SmallVector<Brace> open;
  Sources::Place line;  // of the first token on the present one
  Head head;
  for (const Token& token : llvm::drop_begin(tokens, start)) {
    const Sources::Place place = reporter.sources().Find(token.position);
    const bool begins_line = place.file != line.file || place.line > line.line;
    if (begins_line) line = place;
    while ((begins_line || token.kind == Tok::kEnd) && missing > 0 && !open.empty() &&
           Leaves(open.back(), token.kind, line.column)) {
      const Brace brace = open.pop_back_val();
      --missing;
      reporter.Error(brace.position, "this '{' is never closed");
      const auto add = [&](Tok kind) {
        mended.push_back(
            {.kind = kind, .length = mended.back().length, .position = mended.back().position});
      };
      add(Tok::kRightBrace);
      if (llvm::is_contained({Tok::kStruct, Tok::kClass, Tok::kEnum}, brace.head.kind))
        add(Tok::kSemicolon);
    }
    if (mended.empty() || EndsStatement(mended.back().kind)) head = {token.kind, line.column};
    if (token.kind == Tok::kLeftBrace) open.push_back({token.position, head});
    if (token.kind == Tok::kRightBrace && !open.empty()) open.pop_back();
    mended.push_back(token);
  }
  tokens = std::move(mended);
}

}  // namespace weft::hlsl
