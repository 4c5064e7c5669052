// Walks the tokens. After a syntax error it shows only the end of the file, so that every loop in
// the parser runs out by itself, until a statement or declaration recovers.

#ifndef PASSES_PARSE_HLSL_PARSE_CURSOR_H_
#define PASSES_PARSE_HLSL_PARSE_CURSOR_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "passes/parse_hlsl/lex/reporter.h"
#include "passes/parse_hlsl/lex/token.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

class Cursor {
 public:
  Cursor(std::vector<Token> tokens, Reporter& reporter)
      : reporter_(reporter), tokens_(std::move(tokens)) {}

 protected:
  const Token& Peek(TokenIndex ahead = 0) const {
    const bool is_over = is_lost_ || reporter_.has_stopped() || index_ + ahead >= tokens_.size();
    return is_over ? tokens_.back() : tokens_[index_ + ahead];
  }
  bool At(Tok kind, TokenIndex ahead = 0) const { return Peek(ahead).kind == kind; }
  bool AtWord(llvm::StringRef word) const {
    return At(Tok::kIdentifier) && Peek().name->text == word;
  }
  // Whether a list that `closer` ends has more in it.
  bool Before(Tok closer) const { return !At(closer) && !At(Tok::kEnd); }
  Position Here() const { return Peek().position; }
  llvm::ArrayRef<Token> tokens() const { return tokens_; }

  const Token& Take() {
    const Token& token = Peek();
    if (token.kind != Tok::kEnd) ++index_;
    return token;
  }
  bool Accept(Tok kind) { return At(kind) && (Take(), true); }
  bool Expect(Tok kind, llvm::StringRef where = "");
  // Null after an error.
  const Name* ExpectName(llvm::StringRef what);

  // Reports "expected WHAT", and loses the way.
  void Expected(const llvm::Twine& what);
  void Lose(Position at, const llvm::Twine& message);
  // If the way is lost, finds the end of the statement or declaration that began at `start`.
  void Recover(TokenIndex start);

  // Skips one token, or all up to the bracket that closes it.
  void SkipBalanced();

  Reporter& reporter_;
  TokenIndex index_ = 0;
  bool is_lost_ = false;

 private:
  std::vector<Token> tokens_;
};

// Counts one level of nesting while it lives, and stops the parse at the limit.
class Nesting {
 public:
  Nesting(unsigned& depth, unsigned limit, llvm::StringRef what, Reporter& reporter, Position at)
      : depth_(depth) {
    if (++depth_ > limit) {
      reporter.Fatal(at, what + " nest deeper than the limit of " + llvm::Twine(limit));
    }
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  unsigned& depth_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_CURSOR_H_
