#include "passes/parse_hlsl/lex/tokenizer.h"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "clang/Lex/LiteralSupport.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "passes/parse_hlsl/lex/known_stretches.h"
#include "passes/parse_hlsl/lex/number.h"
#include "passes/parse_hlsl/lex/plain_text.h"
#include "passes/parse_hlsl/lex/words.h"
#include "pipeline/support/source_text.h"

namespace weft::hlsl {
namespace {

namespace tok = clang::tok;

constexpr size_t kUsualTokenBytes = 4;  // with the spaces and comments around it

// clang-format off
constexpr std::pair<tok::TokenKind, Tok> kPunctuators[] = {
    {tok::l_paren, Tok::kLeftParen}, {tok::r_paren, Tok::kRightParen},
    {tok::l_square, Tok::kLeftSquare}, {tok::r_square, Tok::kRightSquare},
    {tok::l_brace, Tok::kLeftBrace}, {tok::r_brace, Tok::kRightBrace},
    {tok::period, Tok::kPeriod}, {tok::comma, Tok::kComma}, {tok::colon, Tok::kColon},
    {tok::coloncolon, Tok::kColonColon}, {tok::semi, Tok::kSemicolon},
    {tok::question, Tok::kQuestion}, {tok::hash, Tok::kHash}, {tok::ellipsis, Tok::kEllipsis},
    {tok::plus, Tok::kPlus}, {tok::minus, Tok::kMinus}, {tok::star, Tok::kStar},
    {tok::slash, Tok::kSlash}, {tok::percent, Tok::kPercent}, {tok::amp, Tok::kAmp},
    {tok::pipe, Tok::kPipe}, {tok::caret, Tok::kCaret}, {tok::lessless, Tok::kLessLess},
    {tok::plusequal, Tok::kPlusEqual}, {tok::minusequal, Tok::kMinusEqual},
    {tok::starequal, Tok::kStarEqual}, {tok::slashequal, Tok::kSlashEqual},
    {tok::percentequal, Tok::kPercentEqual}, {tok::ampequal, Tok::kAmpEqual},
    {tok::pipeequal, Tok::kPipeEqual}, {tok::caretequal, Tok::kCaretEqual},
    {tok::lesslessequal, Tok::kLessLessEqual},
    {tok::greatergreaterequal, Tok::kGreaterGreaterEqual}, {tok::equal, Tok::kEqual},
    {tok::less, Tok::kLess}, {tok::greater, Tok::kGreater}, {tok::lessequal, Tok::kLessEqual},
    {tok::greaterequal, Tok::kGreaterEqual}, {tok::equalequal, Tok::kEqualEqual},
    {tok::exclaimequal, Tok::kExclaimEqual}, {tok::ampamp, Tok::kAmpAmp},
    {tok::pipepipe, Tok::kPipePipe}, {tok::exclaim, Tok::kExclaim}, {tok::tilde, Tok::kTilde},
    {tok::plusplus, Tok::kPlusPlus}, {tok::minusminus, Tok::kMinusMinus}, {tok::arrow, Tok::kArrow},
};
// clang-format on

// By Clang's kind; Tok::kEnd for what is no punctuator.
constexpr auto kPunctuatorKinds = [] {
  std::array<Tok, tok::NUM_TOKENS> kinds = {};
  for (const auto& [theirs, ours] : kPunctuators) kinds[theirs] = ours;
  return kinds;
}();

// Turns Clang's tokens into ours.
class Tokenizer {
 public:
  Tokenizer(Unit& unit, PreprocessorRun& run, NameTable& names)
      : unit_(unit), run_(run), names_(names), words_(run.preprocessor(), names) {
    if (unit.memo != nullptr) stretches_.emplace(unit, run, words_, tokens_);
  }

  std::vector<Token> Run() {
    for (run_.Lex(token_); token_.isNot(tok::eof); run_.Lex(token_)) {
      Translate();
      // There is none while a macro expands.
      auto* lexer = static_cast<clang::Lexer*>(run_.preprocessor().getCurrentLexer());
      if (lexer != nullptr && run_.takes_short_cuts) ReadOn(*lexer);
      if (tokens_.size() > kMaxTokens) {
        Error("the source passes the limit of " + llvm::Twine(kMaxTokens) + " tokens");
        break;
      }
    }
    if (stretches_) stretches_->Finish();
    // An error at the end is best shown at the last token.
    const Position last = tokens_.empty() ? Encode(token_.getLocation()) : tokens_.back().position;
    tokens_.push_back({.position = last});
    return std::move(tokens_);
  }

 private:
  // Goes as far as it can without Clang.
  void ReadOn(clang::Lexer& lexer) {
    MakeRoom(lexer.getBuffer().size() - lexer.getCurrentBufferOffset());
    if (stretches_) stretches_->Visit(lexer);
    const unsigned offset = lexer.getCurrentBufferOffset();
    const Token first = {.row_major = run_.row_major(),
                         .position = Encode(lexer.getFileLoc().getLocWithOffset(offset))};
    const size_t taken = ReadPlainText(
        lexer.getBuffer().drop_front(offset), first, words_, *known_runs_,
        [&](Token& use) { return ExpandAlias(use); }, tokens_);
    if (taken > 0) lexer.seek(offset + taken, /*IsAtStartOfLine=*/false);
    if (stretches_) stretches_->Extend(lexer);
  }

  // For the rest of a file at once, so that the tokens are seldom copied. Room that stays empty
  // costs too, since the heap is cleared in huge pages.
  void MakeRoom(size_t bytes) {
    const size_t usual = bytes / kUsualTokenBytes;
    if (tokens_.size() + usual <= tokens_.capacity()) return;
    tokens_.reserve(std::min(tokens_.size() * 5 / 4 + 2 * usual, kMaxTokens));
  }

  // As Clang would, for a macro of one word or number, such as `#define half min16float`.
  bool ExpandAlias(Token& use) {
    const clang::MacroInfo* macro = run_.is_undisturbed() ? words_.Use(*use.name).macro : nullptr;
    if (macro == nullptr || macro->isFunctionLike() || macro->getNumTokens() != 1) return false;
    const clang::Token& body = macro->tokens().front();
    const Name* name = nullptr;
    if (const clang::IdentifierInfo* word = body.getIdentifierInfo()) {
      name = Words::NameOf(*word);
      if (words_.Use(*name).meaning != Meaning::kNone || !words_.IsPlain(*name)) return false;
    } else if (body.is(tok::numeric_constant) && !body.needsCleaning()) {
      name = names_.Get({body.getLiteralData(), body.getLength()});
      if (LengthBeforeSwizzle(name->text) != name->text.size()) return false;
    }
    if (name == nullptr || body.getLength() > UINT16_MAX || !run_.CountExpanded(2)) return false;
    const clang::SourceLocation place = Decode(use.position);
    use.kind = body.isLiteral() ? Tok::kNumber : name->keyword;
    use.name = name;
    use.length = body.getLength();
    use.position = Encode(run_.preprocessor().getSourceManager().createExpansionLoc(
        body.getLocation(), place, place, body.getLength()));
    return true;
  }

  void Translate() {
    if (const Tok kind = kPunctuatorKinds[token_.getKind()]; kind != Tok::kEnd) {
      Add(kind);
    } else if (token_.isAnnotation()) {
      return;
    } else if (const clang::IdentifierInfo* word = token_.getIdentifierInfo()) {
      const Name* name = Words::NameOf(*word);
      Add(name->keyword, name);
    } else if (token_.is(tok::numeric_constant)) {
      AddNumber(Spelled());
    } else if (token_.is(tok::greatergreater)) {
      AddPart(Tok::kGreater, 0, 1);
      tokens_.back().is_half_shift = true;
      AddPart(Tok::kGreater, token_.getLength() - 1, 1);
    } else if (token_.is(tok::string_literal)) {
      const clang::StringLiteralParser literal(token_, run_.preprocessor());
      Add(Tok::kString, names_.Get(literal.hadError ? "" : literal.GetString()));
    } else if (token_.is(tok::char_constant)) {
      const llvm::StringRef text = Spelled();
      const clang::CharLiteralParser literal(text.begin(), text.end(), token_.getLocation(),
                                             run_.preprocessor(), token_.getKind());
      Add(Tok::kCharacter, names_.Get(std::string(1, static_cast<char>(literal.getValue()))));
    } else {
      run_.Disturb();
      if (strays_++ < 10) Error("unexpected " + DescribeStray(Spelled()));
    }
  }

  void AddNumber(llvm::StringRef text) {
    const size_t length = LengthBeforeSwizzle(text);
    if (length == text.size()) return Add(Tok::kNumber, names_.Get(text));
    AddPart(Tok::kNumber, 0, length, names_.Get(text.take_front(length)));
    for (const llvm::StringRef swizzle : llvm::split(text.drop_front(length + 1), '.')) {
      const size_t offset = swizzle.begin() - text.begin();
      AddPart(Tok::kPeriod, offset - 1, 1);
      if (!swizzle.empty()) AddPart(Tok::kIdentifier, offset, swizzle.size(), names_.Get(swizzle));
    }
  }

  static std::string DescribeStray(llvm::StringRef text) {
    if (text.starts_with("\"") || text.starts_with("'")) return "end of line inside quotes";
    if (llvm::all_of(text, llvm::isPrint)) return "'" + text.str() + "'";
    if (std::string known = DescribeStrayCharacter(text); !known.empty()) return known;
    return llvm::formatv("byte {0:X2}", static_cast<uint8_t>(text.front()));
  }

  llvm::StringRef Spelled() { return run_.preprocessor().getSpelling(token_, buffer_); }

  void Add(Tok kind, const Name* name = nullptr) { AddPart(kind, 0, token_.getLength(), name); }

  // For what is one token to Clang, and several in HLSL.
  void AddPart(Tok kind, size_t offset, size_t length, const Name* name = nullptr) {
    Append(
        tokens_,
        {kind, false, run_.row_major(), static_cast<uint16_t>(std::min<size_t>(length, UINT16_MAX)),
         Encode(token_.getLocation().getLocWithOffset(static_cast<int>(offset))), name});
  }

  void Error(const llvm::Twine& message) {
    unit_.Error(run_.Locate(token_.getLocation()), message);
  }

  Unit& unit_;
  PreprocessorRun& run_;
  NameTable& names_;
  Words words_;
  std::unique_ptr<KnownRuns> known_runs_ = std::make_unique<KnownRuns>();
  clang::Token token_ = {};
  llvm::SmallString<64> buffer_;
  std::vector<Token> tokens_;
  std::optional<KnownStretches> stretches_;
  unsigned strays_ = 0;
};

}  // namespace

std::vector<Token> Tokenize(Unit& unit, PreprocessorRun& run, NameTable& names) {
  return Tokenizer(unit, run, names).Run();
}

}  // namespace weft::hlsl
