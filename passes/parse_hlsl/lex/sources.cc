#include "passes/parse_hlsl/lex/sources.h"

#include <cstring>

#include "clang/Lex/TokenConcatenation.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "passes/parse_hlsl/lex/directive_log.h"
#include "passes/parse_hlsl/lex/preprocessor_run.h"
#include "passes/parse_hlsl/lex/tokenizer.h"
#include "pipeline/core/memo.h"

namespace weft::hlsl {
namespace {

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
  for (run.Lex(token); token.isNot(clang::tok::eof) && text.size() < 16 * kMaxTokens;
       run.Lex(token)) {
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
    if (log_ != nullptr) {
      KeepLog(*run_, *log_);
      run_->Disturb();
    }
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
  return Run([&](PreprocessorRun& run) { return hlsl::Tokenize(unit_, run, names); });
}

std::string Sources::PreprocessedText() {
  return Run([&](PreprocessorRun& run) { return PrintTokens(unit_, run); });
}

std::string Sources::Digest() {
  NameTable names;
  std::vector<uint64_t> words;
  for (const Token& token : Tokenize(names)) {
    words.push_back(DigestOf(token) + (uint64_t{OriginOf(token.position).offset} << 32));
  }
  std::string text;
  for (const DiagnosticPragmas::Pragma& pragma : run_->pragmas().all()) {
    words.push_back(OriginOf(Encode(pragma.location)).offset);
    text += pragma.ToString();
  }
  const Memo::Key key = Memo::KeyOf(Memo::KeyOf(text), words);
  return llvm::formatv("{0}:{1}", key.first, key.second);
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

Sources::Origin Sources::OriginOf(Position position) const {
  const clang::SourceManager& manager = run_->source_manager();
  const auto [file, offset] = manager.getDecomposedExpansionLoc(Decode(position));
  return {manager.getBufferData(file), offset, file == manager.getMainFileID()};
}

Memo::Key Sources::KeyOf(const Origin& origin) const { return run_->KeyOf(origin.text); }

bool Sources::AreInOneFile(llvm::ArrayRef<Token> tokens) const {
  const clang::SourceManager& manager = run_->source_manager();
  const auto place_of = [&](const Token& token) {
    return manager.getExpansionLoc(Decode(token.position));
  };
  const clang::FileID file = manager.getFileID(place_of(tokens.front()));
  const clang::SourceLocation start = manager.getLocForStartOfFile(file);
  const clang::SourceLocation end = manager.getLocForEndOfFile(file);
  return llvm::all_of(llvm::map_range(tokens, place_of),
                      [&](clang::SourceLocation place) { return start <= place && place <= end; });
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
