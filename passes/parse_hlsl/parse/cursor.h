// Walks the tokens. After a syntax error it shows only the end of the file, so that every loop in
// the parser runs out by itself, until a statement or declaration recovers.

#ifndef PASSES_PARSE_HLSL_PARSE_CURSOR_H_
#define PASSES_PARSE_HLSL_PARSE_CURSOR_H_

#include <cassert>

#include "passes/parse_hlsl/lex/reporter.h"
#include "passes/parse_hlsl/lex/token.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

class Cursor {
 public:
  static constexpr TokenIndex kMaxAhead = 2;

  // Puts the cursor back where it was, when it ends.
  class Bookmark {
   public:
    explicit Bookmark(Cursor& cursor)
        : cursor_(cursor), index_(cursor.index), was_lost_(cursor.is_lost()) {}
    Bookmark(const Bookmark&) = delete;
    Bookmark& operator=(const Bookmark&) = delete;
    ~Bookmark() {
      cursor_.index = index_;
      cursor_.SetLost(was_lost_);
    }

   private:
    Cursor& cursor_;
    TokenIndex index_;
    bool was_lost_;
  };

  // The last token, which is the end, must be there kMaxAhead times more.
  Cursor(llvm::ArrayRef<Token> padded, Reporter& reporter);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { reporter_.OnStop(nullptr); }

  // The parser looks eight times at each token, so this has no branch.
  const Token& Peek(TokenIndex ahead = 0) const {
    assert(ahead <= kMaxAhead && index < tokens_.size());
    return (shown_ + (index & index_mask_))[ahead];
  }
  bool At(Tok kind, TokenIndex ahead = 0) const { return Peek(ahead).kind == kind; }
  bool AtWord(llvm::StringRef word, TokenIndex ahead = 0) const {
    return At(Tok::kIdentifier, ahead) && Peek(ahead).name->text == word;
  }
  // Whether a list that `closer` ends has more in it.
  bool Before(Tok closer) const { return !At(closer) && !At(Tok::kEnd); }
  bool After(Tok kind) const { return !is_lost_ && index > 0 && tokens_[index - 1].kind == kind; }
  // Whether the next token is on another line than the last. This is slow.
  bool BeginsLine() const;
  Position Here() const { return Peek().position; }
  // From `begin` to the end of the last token that was taken.
  SourceRange Since(Position begin) const {
    return {begin, index > 0 ? tokens_[index - 1].range().end : begin};
  }
  llvm::ArrayRef<Token> tokens() const { return tokens_; }

  const Token& Take() {
    const Token& token = Peek();
    if (token.kind != Tok::kEnd) ++index;
    return token;
  }
  bool Accept(Tok kind) {
    assert(kind != Tok::kEnd);
    return At(kind) && (++index, true);
  }
  // Null, with the cursor unmoved, if there is no name.
  const Name* AcceptName() { return At(Tok::kIdentifier) ? Take().name : nullptr; }
  bool Expect(Tok kind, llvm::StringRef where = "") { return Accept(kind) || Miss(kind, where); }
  // Null after an error.
  const Name* ExpectName(llvm::StringRef what) {
    return At(Tok::kIdentifier) ? Take().name : MissName(what);
  }

  // Reports "expected WHAT", and loses the way.
  void Expected(const llvm::Twine& what);
  // Reports one that should follow the last token, and goes on as if it did.
  void MissSemicolon(llvm::StringRef where);
  void Lose(Position at, const llvm::Twine& message);
  // After an error that is reported already.
  void Lose() { SetLost(true); }
  // Returns whether it was.
  bool SetLost(bool is_lost);
  bool is_lost() const { return is_lost_; }
  // If the way is lost, finds the end of the statement or declaration that began at `start`.
  void Recover(TokenIndex start);

  // Skips one token, or all up to the bracket that closes it.
  void SkipBalanced();

  TokenIndex index = 0;

 private:
  // These report what is missing, and give what a failure gives.
  bool Miss(Tok kind, llvm::StringRef where);
  const Name* MissName(llvm::StringRef what);

  Reporter& reporter_;
  llvm::ArrayRef<Token> tokens_;
  // The first token and all ones; or, where only the end is shown, the last token and zero.
  const Token* shown_ = nullptr;
  TokenIndex index_mask_ = 0;
  bool is_lost_ = false;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_CURSOR_H_
