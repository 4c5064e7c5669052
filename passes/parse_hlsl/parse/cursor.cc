#include "passes/parse_hlsl/parse/cursor.h"

#include <string>
#include <utility>

namespace weft::hlsl {
namespace {

std::string Describe(const Token& token) {
  if (token.kind == Tok::kEnd) return "the end of the file";
  if (token.kind == Tok::kString) return "a string";
  return "'" + (token.name != nullptr ? token.name->text : Spelling(token.kind)).str() + "'";
}

}  // namespace

Cursor::Cursor(llvm::ArrayRef<Token> padded, Reporter& reporter)
    : reporter_(reporter), tokens_(padded.drop_back(kMaxAhead)) {
  SetLost(false);
  reporter.OnStop([this] { SetLost(is_lost_); });
}

bool Cursor::SetLost(bool is_lost) {
  const bool shows_only_end = is_lost || reporter_.has_stopped();
  shown_ = shows_only_end ? &tokens_.back() : &tokens_.front();
  index_mask_ = shows_only_end ? 0 : ~TokenIndex{0};
  return std::exchange(is_lost_, is_lost);
}

bool Cursor::BeginsLine() const {
  const Sources::Place last = reporter_.sources().Find(tokens_[index - 1].position);
  const Sources::Place next = reporter_.sources().Find(Here());
  return last.line != next.line || last.file != next.file;
}

void Cursor::Lose(Position at, const llvm::Twine& message) {
  if (!is_lost_) reporter_.Error(at, message);
  Lose();
}

void Cursor::Expected(const llvm::Twine& what) {
  Lose(Here(), "expected " + what + ", found " + Describe(Peek()));
}

bool Cursor::Miss(Tok kind, llvm::StringRef where) {
  if (kind != Tok::kSemicolon || index == 0) {
    Expected("'" + Spelling(kind) + "'" + (where.empty() ? "" : " ") + where);
    return false;
  }
  MissSemicolon(where);
  // At the end of a line it was likely just forgotten, and what follows can be read as it stands.
  const bool begins_anew =
      At(Tok::kIdentifier) || Peek().kind >= Tok::kBreak || At(Tok::kLeftSquare);
  if (!At(Tok::kRightBrace) && !(BeginsLine() && begins_anew)) Lose();
  return false;
}

void Cursor::MissSemicolon(llvm::StringRef where) {
  if (is_lost_) return;
  // It belongs on the line that lacks it, not on the next.
  reporter_.Error(tokens_[index - 1].position, "expected ';'" +
                                                   llvm::Twine(where.empty() ? "" : " ") + where +
                                                   ", found " + Describe(Peek()));
}

const Name* Cursor::MissName(llvm::StringRef what) {
  Expected(what);
  return nullptr;
}

void Cursor::SkipBalanced() {
  const Position start = Here();
  // A parenthesis that is open in a half-typed body must not hide what follows the body.
  const bool counts_braces_only = reporter_.reads_on() && At(Tok::kLeftBrace);
  const Token* token = &Peek();
  int depth = 0;
  do {
    if (token->kind == Tok::kEnd) return Lose(start, "this bracket is never closed");
    const Tok kind = token++->kind;
    ++index;
    if (counts_braces_only && kind != Tok::kLeftBrace && kind != Tok::kRightBrace) continue;
    depth += DepthChange(kind);
  } while (depth > 0);
}

void Cursor::Recover(TokenIndex start) {
  if (!is_lost_) return;
  // Only braces count: a parenthesis may be what is missing.
  const TokenIndex error = index;
  int depth = 0;
  for (index = start; tokens_[index].kind != Tok::kEnd; ++index) {
    const Tok kind = tokens_[index].kind;
    depth += static_cast<int>(kind == Tok::kLeftBrace) - static_cast<int>(kind == Tok::kRightBrace);
    const bool ends = kind == Tok::kSemicolon || kind == Tok::kRightBrace;
    if (depth < 0 && index > start) break;
    if (depth <= 0 && ends && index >= error) {
      ++index;
      break;
    }
  }
  SetLost(tokens_[index].kind == Tok::kEnd);
}

}  // namespace weft::hlsl
