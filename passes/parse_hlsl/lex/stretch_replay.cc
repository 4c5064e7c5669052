// Replays a stretch: the inverse of stretch.cc.

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/lex/stretch.h"

namespace weft::hlsl {
namespace {

using Expansion = Stretch::Expansion;

struct Player {
  uint32_t Resolve(Stretch::Place place) const {
    return place + (place >= Stretch::kInExpansion ? expansions_start : file_start);
  }
  clang::SourceLocation LocationOf(Stretch::Place place) const {
    return clang::SourceLocation::getFromRawEncoding(Resolve(place));
  }

  void AddExpansions() {
    // Before any expansion, since a buffer for pasted text takes locations too.
    llvm::SmallVector<clang::SourceLocation> texts;
    for (const Expansion& expansion : llvm::reverse(stretch.expansions)) {
      if (expansion.source != Expansion::Source::kText) continue;
      clang::Token token = {};
      preprocessor.CreateString(stretch.Text(expansion.text), token);
      texts.push_back(token.getLocation());
    }
    expansions_start = manager.getNextLocalOffset();
    for (const Expansion& expansion : stretch.expansions) {
      clang::SourceLocation spelling = LocationOf(expansion.spelling);
      if (expansion.source == Expansion::Source::kText) {
        spelling = texts.pop_back_val();
      } else if (expansion.source == Expansion::Source::kMacro) {
        const clang::MacroInfo* macro =
            preprocessor.getMacroInfo(&words.WordOf(*names[expansion.text]));
        spelling = macro->getDefinitionLoc().getLocWithOffset(static_cast<int>(expansion.spelling));
      }
      if (expansion.form == Expansion::Form::kArgument) {
        manager.createMacroArgExpansionLoc(spelling, LocationOf(expansion.start), expansion.length);
      } else {
        manager.createExpansionLoc(spelling, LocationOf(expansion.start), LocationOf(expansion.end),
                                   expansion.length,
                                   expansion.form == Expansion::Form::kTokenRange);
      }
    }
  }

  void Unpack(const Stretch::MacroToken& packed, clang::Token& token) const {
    token.startToken();
    token.setKind(static_cast<clang::tok::TokenKind>(packed.kind));
    token.setFlag(static_cast<clang::Token::TokenFlags>(packed.flags));
    token.setLocation(LocationOf(packed.place));
    token.setLength(packed.length);
    if (packed.text != Stretch::kNoText) {
      token.setIdentifierInfo(&words.WordOf(*names[packed.text]));
    } else if (token.isLiteral()) {
      token.setLiteralData(file_text + packed.place);
    }
  }

  void ChangeMacro(const Stretch::Macro& packed, llvm::ArrayRef<Stretch::MacroToken> parts) const {
    using enum Stretch::Macro::Flag;
    llvm::BumpPtrAllocator& memory = preprocessor.getPreprocessorAllocator();
    clang::IdentifierInfo& word = words.WordOf(*names[packed.name]);
    if ((packed.flags & kIsDefined) == 0) {
      auto* undefine = new (memory) clang::UndefMacroDirective(LocationOf(packed.start));
      return preprocessor.appendMacroDirective(&word, undefine);
    }
    clang::MacroInfo& macro = *preprocessor.AllocateMacroInfo(LocationOf(packed.start));
    macro.setDefinitionEndLoc(LocationOf(packed.end));
    if ((packed.flags & kIsFunctionLike) != 0) macro.setIsFunctionLike();
    if ((packed.flags & kHasC99Varargs) != 0) macro.setIsC99Varargs();
    if ((packed.flags & kHasGnuVarargs) != 0) macro.setIsGNUVarargs();
    if ((packed.flags & kHasCommaPasting) != 0) macro.setHasCommaPasting();
    llvm::SmallVector<clang::IdentifierInfo*, 8> parameters;
    for (const Stretch::MacroToken& parameter : parts.take_front(packed.parameter_count)) {
      parameters.push_back(&words.WordOf(*names[parameter.text]));
    }
    macro.setParameterList(parameters, memory);
    const Stretch::MacroToken* next = parts.begin() + packed.parameter_count;
    for (clang::Token& token : macro.allocateTokens(packed.token_count, memory)) {
      Unpack(*next++, token);
    }
    words.Learn(macro, packed.meaning);
    preprocessor.appendDefMacroDirective(&word, &macro);
  }

  const Stretch& stretch;
  llvm::ArrayRef<const Name*> names;
  clang::Preprocessor& preprocessor;
  Words& words;
  clang::FileID file;
  clang::SourceManager& manager = preprocessor.getSourceManager();
  const char* file_text = manager.getBufferData(file).data();
  uint32_t file_start = manager.getLocForStartOfFile(file).getRawEncoding();
  uint32_t expansions_start = 0;
};

}  // namespace

void Replay(const Stretch& stretch, llvm::ArrayRef<const Name*> names, clang::FileID file,
            bool row_major, clang::Preprocessor& preprocessor, Words& words,
            std::vector<Token>& tokens) {
  Player player = {stretch, names, preprocessor, words, file};
  player.AddExpansions();
  const Stretch::MacroToken* parts = stretch.macro_tokens.begin();
  for (const Stretch::Macro& macro : stretch.macros) {
    const size_t count = macro.parameter_count + macro.token_count;
    player.ChangeMacro(macro, {parts, count});
    parts += count;
  }
  const auto unpacked = llvm::map_range(stretch.tokens, [=](const Stretch::PackedToken& token) {
    return Token{static_cast<Tok>(token.kind),
                 token.is_half_shift != 0,
                 row_major,
                 static_cast<uint16_t>(token.length),
                 Position{player.Resolve(token.place)},
                 names[token.text]};
  });
  const auto first = tokens.insert(tokens.end(), unpacked.begin(), unpacked.end());
  for (const auto [index, length] : stretch.long_tokens) first[index].length = length;
}

}  // namespace weft::hlsl
