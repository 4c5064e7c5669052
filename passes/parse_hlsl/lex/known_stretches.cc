#include "passes/parse_hlsl/lex/known_stretches.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "clang/Lex/PPCallbacks.h"

namespace weft::hlsl {
namespace {

constexpr uint32_t kMinBytes = 768;  // a shorter stretch is read sooner than it is found
constexpr unsigned kMaxDifferences = 32;
constexpr uint64_t kStretchKind = 's';

clang::SourceLocation InnermostConditional(const clang::Lexer& lexer) {
  const bool has_none = lexer.conditional_begin() == lexer.conditional_end();
  return has_none ? clang::SourceLocation() : lexer.conditional_end()[-1].IfLoc;
}

bool IsOpen(const clang::Lexer& lexer, clang::SourceLocation conditional) {
  return conditional.isInvalid() ||
         std::any_of(std::reverse_iterator(lexer.conditional_end()),
                     std::reverse_iterator(lexer.conditional_begin()),
                     [&](const auto& open) { return open.IfLoc == conditional; });
}

}  // namespace

class KnownStretches::Watcher : public clang::PPCallbacks {
 public:
  explicit Watcher(KnownStretches& owner) : owner_(owner) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    Add(name, directive->getMacroInfo());
    auto* lexer = static_cast<clang::Lexer*>(owner_.run_.preprocessor().getCurrentLexer());
    if (lexer == nullptr || owner_.run_.may_be_expanding()) return;
    owner_.Visit(*lexer);
    owner_.Extend(*lexer);
  }
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition&,
                      const clang::MacroDirective* directive) override {
    if (directive != nullptr) Add(name, nullptr);
  }
  void MacroExpands(const clang::Token&, const clang::MacroDefinition& definition,
                    clang::SourceRange, const clang::MacroArgs*) override {
    owner_.is_interrupted_ |= definition.getMacroInfo()->isBuiltinMacro();
  }
  void FileChanged(clang::SourceLocation, FileChangeReason, clang::SrcMgr::CharacteristicKind,
                   clang::FileID) override {
    owner_.is_interrupted_ = true;
  }
  void FileSkipped(const clang::FileEntryRef&, const clang::Token&,
                   clang::SrcMgr::CharacteristicKind) override {
    owner_.is_interrupted_ = true;
  }
  void PragmaDirective(clang::SourceLocation, clang::PragmaIntroducerKind) override {
    owner_.is_interrupted_ = true;
  }

 private:
  void Add(const clang::Token& name, const clang::MacroInfo* macro) {
    owner_.changes_.push_back(
        {Words::NameOf(*name.getIdentifierInfo()), macro, name.getLocation()});
  }

  KnownStretches& owner_;
};

KnownStretches::KnownStretches(const Unit& unit, PreprocessorRun& run, Words& words,
                               std::vector<Token>& tokens)
    : unit_(unit), run_(run), words_(words), tokens_(tokens) {
  run.preprocessor().addPPCallbacks(std::make_unique<Watcher>(*this));
}

KnownStretches::Mark KnownStretches::MarkAt(clang::Lexer& lexer) const {
  return {.offset = lexer.getCurrentBufferOffset(),
          .expansions = run_.source_manager().local_sloc_entry_size(),
          .expanded_tokens = run_.expanded_tokens(),
          .tokens = tokens_.size(),
          .reads = words_.reads().size(),
          .changes = changes_.size()};
}

void KnownStretches::Visit(clang::Lexer& lexer) {
  const size_t messages = run_.message_count() + unit_.diagnostics.size();
  if (std::exchange(is_interrupted_, false) || messages != messages_) {
    CloseAll();
    messages_ = messages;
    file_ = lexer.getFileID();
  }
  const clang::SourceManager& manager = run_.source_manager();
  const bool is_header =
      file_ != manager.getMainFileID() && file_ != run_.preprocessor().getPredefinesFileID();
  if (!is_header || !run_.is_undisturbed()) return;
  if (Resume(lexer)) return;
  std::optional<Memo::Key> key;
  while (Skip(lexer, key)) CloseAll();
  if (key) words_.Watch();
  open_.push_back({InnermostConditional(lexer), key, MarkAt(lexer), MarkAt(lexer)});
}

void KnownStretches::Extend(clang::Lexer& lexer) {
  if (!open_.empty()) open_.back().end = MarkAt(lexer);
}

// Whether a stretch that is open can go on to here.
bool KnownStretches::Resume(clang::Lexer& lexer) {
  if (!open_.empty() && !IsOpen(lexer, open_.front().conditional)) CloseAll();
  while (!open_.empty() && !IsOpen(lexer, open_.back().conditional)) open_.pop_back();
  return !open_.empty() && open_.back().conditional == InnermostConditional(lexer);
}

// The stretches that start at one place form a tree: the first name whose meaning differs from what
// one of them read leads to the next. If none fits, `key` is where the new one belongs.
bool KnownStretches::Skip(clang::Lexer& lexer, std::optional<Memo::Key>& key) {
  key.reset();
  const llvm::StringRef text = lexer.getBuffer();
  const uint32_t offset = lexer.getCurrentBufferOffset();
  if (text.size() - offset < kMinBytes) return false;

  Memo::Key next = Memo::KeyOf(run_.KeyOf(text), {kStretchKind, offset});
  for (unsigned count = 0; count < kMaxDifferences; ++count) {
    const Memo::Entry entry = unit_.memo->Find(next);
    if (entry == nullptr) {
      key = next;
      return false;
    }
    const Stretch stretch(*entry);
    if (const std::optional<Words::Read> read = FindDifference(stretch)) {
      next = Memo::KeyOf(next, {read->name->digest, static_cast<uint64_t>(read->meaning)});
      continue;
    }
    // To pass a limit is an error at some token.
    if (tokens_.size() + stretch.tokens.size() > kMaxTokens ||
        !run_.CountExpanded(stretch.summary[0].expanded_tokens)) {
      return false;
    }
    Replay(stretch, names_, file_, run_.row_major(), run_.preprocessor(), words_, tokens_);
    const uint64_t end = stretch.summary[0].end;
    lexer.seek(end, /*IsAtStartOfLine=*/text[end - 1] == '\n');
    return true;
  }
  return false;
}

// If there is none, `names_` has the stretch's texts.
std::optional<Words::Read> KnownStretches::FindDifference(const Stretch& stretch) {
  names_ = {nullptr};
  for (uint32_t i = 1; i < stretch.text_ends.size(); ++i) {
    names_.push_back(words_.names().GetPadded(stretch.Text(i)));
    if (i >= stretch.meanings.size()) continue;
    const Words::Read read = words_.Look(*names_.back());
    if (read.meaning != stretch.meanings[i]) return read;
  }
  return std::nullopt;
}

void KnownStretches::Store(const Open& stretch) {
  const auto& [conditional, key, start, end] = stretch;
  // To stop at a limit, the run empties macros, even those that were defined before.
  if (!key || end.offset - start.offset < kMinBytes || !run_.is_undisturbed()) return;
  const LiveStretch live = {
      .file = file_,
      .begin = start.offset,
      .end = end.offset,
      .first_expansion = start.expansions,
      .end_expansion = end.expansions,
      .expanded_tokens = end.expanded_tokens - start.expanded_tokens,
      .tokens = llvm::ArrayRef(tokens_).slice(start.tokens, end.tokens - start.tokens),
      .reads = words_.reads().slice(start.reads, end.reads - start.reads),
      .changes = llvm::ArrayRef(changes_).slice(start.changes, end.changes - start.changes)};
  if (std::optional<std::string> bytes = Stretch::Pack(live, words_, run_.source_manager())) {
    unit_.memo->Store(*key, std::move(*bytes));
  }
}

void KnownStretches::CloseAll() {
  for (const Open& stretch : std::exchange(open_, {})) Store(stretch);
}

}  // namespace weft::hlsl
