#include "passes/parse_hlsl/lex/sources.h"

#include <cstring>
#include <optional>

#include "clang/Lex/LiteralSupport.h"
#include "clang/Lex/TokenConcatenation.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "passes/parse_hlsl/lex/directive_log.h"
#include "passes/parse_hlsl/lex/number.h"
#include "passes/parse_hlsl/lex/preprocessor_run.h"
#include "pipeline/support/source_text.h"

namespace weft::hlsl {
namespace {

namespace tok = clang::tok;

constexpr size_t kMaxTokens = 1 << 24;
constexpr size_t kFewTokens = 1 << 12;
constexpr size_t kUsualTokens = 1 << 17;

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

Position Encode(clang::SourceLocation location) {
  return static_cast<Position>(location.getRawEncoding());
}

clang::SourceLocation Decode(Position position) {
  return clang::SourceLocation::getFromRawEncoding(static_cast<uint32_t>(position));
}

// Turns Clang's tokens into ours.
class Tokenizer {
 public:
  Tokenizer(Unit& unit, PreprocessorRun& run, NameTable& names)
      : unit_(unit), run_(run), names_(names) {}

  std::vector<Token> Run() {
    for (run_.Lex(token_); token_.isNot(tok::eof); run_.Lex(token_)) {
      Translate();
      // A small shader stays within the heap's first page, and a large one is not copied often.
      if (tokens_.size() >= kFewTokens) tokens_.reserve(kUsualTokens);
      if (tokens_.size() > kMaxTokens) {
        Error("the source passes the limit of " + llvm::Twine(kMaxTokens) + " tokens");
        break;
      }
    }
    // An error at the end is best shown at the last token.
    const Position last = tokens_.empty() ? Encode(token_.getLocation()) : tokens_.back().position;
    tokens_.push_back({.position = last});
    return std::move(tokens_);
  }

 private:
  void Translate() {
    if (const Tok kind = kPunctuatorKinds[token_.getKind()]; kind != Tok::kEnd) {
      Add(kind);
    } else if (token_.isAnnotation()) {
      return;
    } else if (clang::IdentifierInfo* word = token_.getIdentifierInfo()) {
      if (word->getFETokenInfo() == nullptr) {
        word->setFETokenInfo(const_cast<Name*>(names_.Get(word->getName())));
      }
      const auto* name = static_cast<const Name*>(word->getFETokenInfo());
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
    } else if (strays_++ < 10) {
      Error("unexpected " + DescribeStray(Spelled()));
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
    tokens_.push_back(
        {kind, false, run_.row_major(), static_cast<uint16_t>(std::min<size_t>(length, UINT16_MAX)),
         Encode(token_.getLocation().getLocWithOffset(static_cast<int>(offset))), name});
  }

  void Error(const llvm::Twine& message) {
    unit_.Error(run_.Locate(token_.getLocation()), message);
  }

  Unit& unit_;
  PreprocessorRun& run_;
  NameTable& names_;
  clang::Token token_ = {};
  llvm::SmallString<64> buffer_;
  std::vector<Token> tokens_;
  unsigned strays_ = 0;
};

// Keeps each token on its line, with `#line` where that is shorter or the file changes.
std::string PrintTokens(const Unit& unit, PreprocessorRun& run) {
  const clang::TokenConcatenation concatenation(run.preprocessor());
  std::string text;
  llvm::StringRef file;
  unsigned line = 0;
  bool row_major = unit.options.row_major;
  size_t pragmas = 0;
  llvm::SmallString<64> buffer;
  clang::Token before = {};
  clang::Token previous = {};
  clang::Token token = {};
  for (run.Lex(token); token.isNot(tok::eof) && text.size() < 16 * kMaxTokens; run.Lex(token)) {
    if (token.isAnnotation()) continue;
    if (row_major != run.row_major()) {
      row_major = run.row_major();
      text +=
          row_major ? "\n#pragma pack_matrix(row_major)" : "\n#pragma pack_matrix(column_major)";
      file = "";
    }
    for (; pragmas < run.pragmas().all().size(); file = "") {
      text += "\n" + run.pragmas().all()[pragmas++].ToString();
    }
    const clang::PresumedLoc place = run.source_manager().getPresumedLoc(token.getLocation());
    if (file != place.getFilename() || place.getLine() < line || place.getLine() > line + 8) {
      file = place.getFilename();
      line = place.getLine();
      text += llvm::formatv("{0}#line {1} \"{2}\"\n", text.empty() ? "" : "\n", line,
                            clang::Lexer::Stringify(file));
    }
    text.append(place.getLine() - line, '\n');
    line = place.getLine();
    if (text.back() == '\n') {
      text.append(place.getColumn() - 1, ' ');
    } else if (token.hasLeadingSpace() || concatenation.AvoidConcat(before, previous, token)) {
      text += ' ';
    }
    text += run.preprocessor().getSpelling(token, buffer);
    before = std::exchange(previous, token);
  }
  return text + "\n";
}

}  // namespace

Sources::Sources(Unit& unit, DirectiveLog* log) : unit_(unit), log_(log) {}
Sources::~Sources() = default;

template <typename Consume>
auto Sources::Run(Consume consume) {
  // Each wider search may find files that miss others in turn.
  for (const size_t earlier = unit_.diagnostics.size();; unit_.diagnostics.resize(earlier)) {
    const std::unique_ptr<PreprocessorRun> failed = std::move(run_);
    run_ = std::make_unique<PreprocessorRun>(unit_, failed.get());
    if (log_ != nullptr) KeepLog(*run_, *log_);
    auto result = consume(*run_);
    const std::deque<IncludeFiles::Entry>& entries = run_->files().entries();
    const bool found_more = failed == nullptr || entries.size() > failed->files().entries().size();
    if (run_->missed_include() && found_more) continue;

    unit_.files.resize(1);
    llvm::StringSet<> listed = {unit_.files.front().path};
    for (const IncludeFiles::Entry& entry : entries) {
      if (listed.insert(entry.file.path).second) unit_.files.push_back(entry.file);
    }
    return result;
  }
}

std::vector<Token> Sources::Tokenize(NameTable& names) {
  return Run([&](PreprocessorRun& run) { return Tokenizer(unit_, run, names).Run(); });
}

std::string Sources::PreprocessedText() {
  return Run([&](PreprocessorRun& run) { return PrintTokens(unit_, run); });
}

Sources::Place Sources::Find(Position position) const {
  const clang::PresumedLoc place = run_->Find(Decode(position));
  if (place.isInvalid()) return {unit_.files.front().path};
  return {place.getFilename(), place.getLine(), place.getColumn()};
}

Location Sources::Locate(Position position) const { return run_->Locate(Decode(position)); }

unsigned Sources::TokenLength(Position position) const {
  if (position == Position::kNone) return 0;
  const clang::SourceManager& manager = run_->source_manager();
  return clang::Lexer::MeasureTokenLength(manager.getFileLoc(Decode(position)), manager,
                                          run_->language());
}

Sources::Extent Sources::Measure(SourceRange range) const {
  if (range.begin == Position::kNone || range.end == Position::kNone) return {};
  const clang::SourceManager& manager = run_->source_manager();
  clang::SourceLocation first = Decode(range.begin);
  clang::SourceLocation last = Decode(range.end).getLocWithOffset(-1);
  // Within one argument of a macro, the tokens are where they were written.
  for (clang::SourceLocation from, to; manager.isMacroArgExpansion(first, &from) &&
                                       manager.isMacroArgExpansion(last, &to) && from == to;) {
    first = manager.getImmediateSpellingLoc(first);
    last = manager.getImmediateSpellingLoc(last);
  }
  unsigned last_length = 1;
  if (last.isMacroID()) {
    last = manager.getExpansionRange(last).getEnd();
    last_length = clang::Lexer::MeasureTokenLength(last, manager, run_->language());
  }
  first = manager.getExpansionLoc(first);
  const auto [file, begin] = manager.getDecomposedLoc(first);
  const auto [last_file, end] = manager.getDecomposedLoc(last);
  if (file != last_file || end < begin) return {};
  return {manager.getFilename(first), begin,
          manager.getBufferData(file).slice(begin, end + last_length)};
}

Sources::Extent Sources::Spelling(Position position) const {
  if (position == Position::kNone) return {};
  const clang::SourceManager& manager = run_->source_manager();
  clang::SourceLocation location = manager.getSpellingLoc(Decode(position));
  if (IsFromMacro(position) && manager.isWrittenInScratchSpace(location)) {
    location = manager.getExpansionLoc(Decode(position));
  }
  const auto [file, offset] = manager.getDecomposedLoc(location);
  return {manager.getFilename(location), offset, manager.getBufferData(file).substr(offset)};
}

void Sources::NoteMacros(Position position) const { run_->NoteMacros(Decode(position)); }

bool Sources::IsFromMacro(Position position) { return Decode(position).isMacroID(); }

bool Sources::AreNeighbours(Position first, Position second) const {
  if (IsFromMacro(first) || IsFromMacro(second)) return false;
  const char* gap = run_->source_manager().getCharacterData(Decode(first)) + TokenLength(first);
  return gap + std::strspn(gap, " \t") == run_->source_manager().getCharacterData(Decode(second));
}

bool Sources::Warn(Position position, llvm::StringRef flag, const llvm::Twine& message,
                   Weight weight) const {
  return run_->Warn(Decode(position), flag, message, weight);
}

bool Sources::PragmasRaiseWarnings() const {
  return llvm::any_of(run_->pragmas().all(), [](const DiagnosticPragmas::Pragma& pragma) {
    return !pragma.flag.empty() && pragma.verb != "ignored";
  });
}

}  // namespace weft::hlsl
