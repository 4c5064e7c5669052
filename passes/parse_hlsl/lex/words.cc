#include "passes/parse_hlsl/lex/words.h"

#include <algorithm>
#include <utility>

#include "clang/Lex/HeaderSearch.h"
#include "llvm/Support/xxhash.h"

namespace weft::hlsl {

Words::Words(clang::Preprocessor& preprocessor, NameTable& names)
    : preprocessor_(preprocessor),
      names_(names),
      none_(&preprocessor.getIdentifierTable().getOwn("<none>")) {
  for (const auto& entry : preprocessor.getIdentifierTable()) Tie(*entry.second);
  preprocessor.getIdentifierTable().setExternalIdentifierLookup(this);
  preprocessor.setExternalSource(this);
  preprocessor.getHeaderSearchInfo().SetExternalLookup(this);
}

Words::~Words() {
  preprocessor_.getIdentifierTable().setExternalIdentifierLookup(nullptr);
  preprocessor_.setExternalSource(nullptr);
  preprocessor_.getHeaderSearchInfo().SetExternalLookup(nullptr);
}

void Words::Tie(clang::IdentifierInfo& word) {
  const Name* name = names_.Get(word.getName());
  word.setFETokenInfo(const_cast<Name*>(name));
  Cover(*name);
  words_[name->number] = &word;
  if (is_watching_) {
    word.setOutOfDate(true);
  } else {
    unwatched_.push_back(&word);
  }
}

clang::IdentifierInfo* Words::get(llvm::StringRef text) {
  clang::IdentifierInfo& word = preprocessor_.getIdentifierTable().getOwn(text);
  Tie(word);
  return &word;
}

clang::IdentifierInfo& Words::WordOf(const Name& name) {
  clang::IdentifierInfo* word = Find(name);
  return word != nullptr ? *word : *get(name.text);
}

llvm::StringRef Words::TextOf(const clang::MacroInfo& macro) const {
  const clang::SourceLocation start = macro.getDefinitionLoc();
  const clang::SourceLocation end = macro.tokens_empty()
                                        ? macro.getDefinitionEndLoc().getLocWithOffset(1)
                                        : macro.tokens().back().getEndLoc();
  return {preprocessor_.getSourceManager().getCharacterData(start),
          end.getRawEncoding() - start.getRawEncoding()};
}

Meaning Words::MeaningOf(const clang::MacroInfo& macro) {
  if (macro.isBuiltinMacro()) return Meaning::kBuiltIn;
  const auto [known, is_new] = meanings_.try_emplace(&macro);
  if (is_new) known->second = std::max(Meaning{llvm::xxh3_64bits(TextOf(macro))}, Meaning{3});
  return known->second;
}

Words::Read Words::Look(const Name& name) {
  const clang::IdentifierInfo* word = Find(name);
  if (word == nullptr) return {&name, Meaning::kNone, nullptr};
  // Variadic macros may use these two, and no pragma can change that.
  const bool is_poisoned = word->isPoisoned() && !name.text.starts_with("__VA_");
  if (is_poisoned || word->isDeprecatedMacro() || word->isRestrictExpansion() || word->isFinal()) {
    return {&name, Meaning::kMarked, nullptr};
  }
  if (!word->hasMacroDefinition()) return {&name, Meaning::kNone, nullptr};
  const clang::MacroInfo* macro = preprocessor_.getMacroInfo(word);
  // After `#pragma push_macro`, to redefine it draws no warning.
  if (macro->isAllowRedefinitionsWithoutWarning()) return {&name, Meaning::kMarked, nullptr};
  return {&name, MeaningOf(*macro), macro};
}

Words::Read Words::Use(const Name& name) {
  const clang::IdentifierInfo* word = Find(name);
  if (word != nullptr && word->isOutOfDate()) updateOutOfDateIdentifier(*word);
  return Look(name);
}

void Words::Watch() {
  is_watching_ = true;
  for (clang::IdentifierInfo* word : unwatched_) word->setOutOfDate(true);
  unwatched_.clear();
}

void Words::updateOutOfDateIdentifier(const clang::IdentifierInfo& word) {
  unwatched_.push_back(const_cast<clang::IdentifierInfo*>(&word));
  unwatched_.back()->setOutOfDate(false);
  reads_.push_back(Look(*NameOf(word)));
}

}  // namespace weft::hlsl
