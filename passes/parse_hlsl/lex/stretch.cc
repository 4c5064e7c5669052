// Packs a stretch: every pointer becomes an index, and every location an offset from something that
// another compilation has too.

#include "passes/parse_hlsl/lex/stretch.h"

#include <algorithm>
#include <map>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/support/packed_arrays.h"

namespace weft::hlsl {
namespace {

using Expansion = Stretch::Expansion;
using Place = Stretch::Place;

class Packer {
 public:
  Packer(const LiveStretch& live, Words& words, const clang::SourceManager& manager)
      : live_(live),
        words_(words),
        manager_(manager),
        file_start_(manager.getLocForStartOfFile(live.file).getRawEncoding()),
        indexes_(words.names().size(), Stretch::kNoText) {}

  std::optional<std::string> Run() {
    AddReads();
    AddExpansions();
    tokens_.reserve(live_.tokens.size());
    for (const Token& token : live_.tokens) {
      if (token.length >= Stretch::kLong) {
        long_tokens_.push_back({static_cast<uint32_t>(tokens_.size()), token.length});
      }
      tokens_.push_back({PlaceOf(static_cast<uint32_t>(token.position)),
                         static_cast<uint8_t>(token.kind), token.is_half_shift,
                         std::min(token.length, Stretch::kLong), IndexOf(token.name)});
    }
    is_sound_ &= text_ends_.size() <= UINT16_MAX;
    llvm::MapVector<const Name*, const MacroChange*> last_changes;
    for (const MacroChange& change : live_.changes) last_changes[change.name] = &change;
    for (const MacroChange* change : llvm::make_second_range(last_changes)) AddMacro(*change);
    if (!is_sound_) return std::nullopt;
    characters_.resize(characters_.size() + ByteBlock::kSize);
    return PackArrays<Stretch::Summary, char, uint32_t, Meaning, Stretch::PackedToken,
                      Stretch::LongToken, Expansion, Stretch::Macro, Stretch::MacroToken>(
        Stretch::Summary{live_.expanded_tokens, live_.end}, characters_, text_ends_, meanings_,
        tokens_, long_tokens_, expansions_, macros_, macro_tokens_);
  }

 private:
  struct Definition {
    uint32_t start;
    uint32_t text;
  };

  uint32_t AddText(llvm::StringRef text) {
    llvm::append_range(characters_, text);
    text_ends_.push_back(characters_.size());
    return text_ends_.size() - 1;
  }

  uint32_t IndexOf(const Name* name) {
    if (name == nullptr) return Stretch::kNoText;
    uint32_t& index = indexes_[name->number];
    return index != Stretch::kNoText ? index : index = AddText(name->text);
  }

  // A name is read before it is changed, so its first read has its meaning before the stretch. A
  // word that only ReadPlainText() saw was no macro.
  void AddReads() {
    for (const Words::Read& read : live_.reads) {
      if (IndexOf(read.name) < meanings_.size()) continue;
      meanings_.push_back(read.meaning);
      is_sound_ &= read.meaning != Meaning::kMarked;
      if (read.macro == nullptr || read.macro->isBuiltinMacro()) continue;
      const uint32_t start = read.macro->getDefinitionLoc().getRawEncoding();
      definitions_[start + words_.TextOf(*read.macro).size()] = {start, IndexOf(read.name)};
    }
    for (const Token& token : live_.tokens) {
      if (token.kind == Tok::kIdentifier || token.kind >= Tok::kBreak) IndexOf(token.name);
    }
    meanings_.resize(text_ends_.size(), Meaning::kNone);
  }

  bool IsInFile(uint32_t location) const {
    return location >= file_start_ + live_.begin && location <= file_start_ + live_.end;
  }

  Place PlaceOf(uint32_t location) {
    if (IsInFile(location)) return location - file_start_;
    // Buffers for pasted text lie between the expansions, and a place leaves them out.
    const auto after =
        llvm::partition_point(runs_, [&](const auto& run) { return run.first <= location; });
    is_sound_ &= after != runs_.begin();
    return is_sound_ ? location - after[-1].first + after[-1].second : 0;
  }
  Place PlaceOf(clang::SourceLocation location) { return PlaceOf(location.getRawEncoding()); }

  void SetSpelling(Expansion& expansion, clang::SourceLocation location) {
    const uint32_t raw = location.getRawEncoding();
    if (location.isMacroID() || IsInFile(raw)) {
      expansion.spelling = PlaceOf(raw);
    } else if (const auto found = definitions_.upper_bound(raw);
               found != definitions_.end() && found->second.start <= raw) {
      expansion.source = Expansion::Source::kMacro;
      expansion.text = found->second.text;
      expansion.spelling = raw - found->second.start;
    } else {
      is_sound_ &= manager_.getBufferName(location) == "<scratch space>";
      if (!is_sound_) return;
      expansion.source = Expansion::Source::kText;
      expansion.text = AddText({manager_.getCharacterData(location), expansion.length});
    }
  }

  void AddExpansions() {
    Place next = Stretch::kInExpansion;
    bool follows_expansion = false;
    for (unsigned i = live_.first_expansion; i < live_.end_expansion; ++i) {
      const clang::SrcMgr::SLocEntry& entry = manager_.getLocalSLocEntry(i);
      const bool starts_run = !std::exchange(follows_expansion, entry.isExpansion());
      if (!entry.isExpansion()) continue;
      if (starts_run) runs_.emplace_back(entry.getOffset() | Stretch::kInExpansion, next);
      const uint32_t end = i + 1 < manager_.local_sloc_entry_size()
                               ? manager_.getLocalSLocEntry(i + 1).getOffset()
                               : manager_.getNextLocalOffset();
      const clang::SrcMgr::ExpansionInfo& info = entry.getExpansion();
      Expansion expansion = {.form = info.isMacroArgExpansion() ? Expansion::Form::kArgument
                                     : info.isExpansionTokenRange()
                                         ? Expansion::Form::kTokenRange
                                         : Expansion::Form::kCharacterRange,
                             .start = PlaceOf(info.getExpansionLocStart()),
                             .end = PlaceOf(info.getExpansionLocEnd()),
                             .length = end - entry.getOffset() - 1};
      SetSpelling(expansion, info.getSpellingLoc());
      expansions_.push_back(expansion);
      next += expansion.length + 1;
    }
  }

  uint32_t IndexOfWord(const clang::IdentifierInfo* word) {
    return IndexOf(word != nullptr ? Words::NameOf(*word) : nullptr);
  }

  void AddMacro(const MacroChange& change) {
    using enum Stretch::Macro::Flag;
    Stretch::Macro& packed = macros_.emplace_back(
        Stretch::Macro{.name = IndexOf(change.name), .start = PlaceOf(change.location)});
    if (change.macro == nullptr) return;
    const clang::MacroInfo& macro = *change.macro;
    packed.meaning = words_.MeaningOf(macro);
    packed.flags = kIsDefined | (macro.isFunctionLike() ? kIsFunctionLike : 0) |
                   (macro.isC99Varargs() ? kHasC99Varargs : 0) |
                   (macro.isGNUVarargs() ? kHasGnuVarargs : 0) |
                   (macro.hasCommaPasting() ? kHasCommaPasting : 0);
    packed.end = PlaceOf(macro.getDefinitionEndLoc());
    packed.parameter_count = macro.getNumParams();
    packed.token_count = macro.getNumTokens();
    for (const clang::IdentifierInfo* parameter : macro.params()) {
      macro_tokens_.push_back({.text = IndexOfWord(parameter)});
    }
    for (const clang::Token& token : macro.tokens()) {
      macro_tokens_.push_back({token.getKind(), static_cast<uint16_t>(token.getFlags()),
                               PlaceOf(token.getLocation()), token.getLength(),
                               IndexOfWord(token.getIdentifierInfo())});
    }
  }

  const LiveStretch& live_;
  Words& words_;
  const clang::SourceManager& manager_;
  const uint32_t file_start_;
  bool is_sound_ = true;
  std::vector<uint32_t> indexes_;                 // of texts, by the name's number
  std::map<uint32_t, Definition> definitions_;    // of the macros that were read, by their ends
  std::vector<std::pair<uint32_t, Place>> runs_;  // where adjacent expansions start

  std::vector<char> characters_;
  std::vector<uint32_t> text_ends_ = {0};
  std::vector<Meaning> meanings_ = {Meaning::kNone};
  std::vector<Stretch::PackedToken> tokens_;
  std::vector<Stretch::LongToken> long_tokens_;
  std::vector<Expansion> expansions_;
  std::vector<Stretch::Macro> macros_;
  std::vector<Stretch::MacroToken> macro_tokens_;
};

}  // namespace

std::optional<std::string> Stretch::Pack(const LiveStretch& live, Words& words,
                                         const clang::SourceManager& manager) {
  return Packer(live, words, manager).Run();
}

Stretch::Stretch(llvm::StringRef bytes) {
  UnpackArrays(bytes, summary, characters, text_ends, meanings, tokens, long_tokens, expansions,
               macros, macro_tokens);
}

}  // namespace weft::hlsl
