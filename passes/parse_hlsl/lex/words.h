// Ties weft's names to Clang's identifiers, and says what a name means to the preprocessor. While
// it watches, it lists each name that the preprocessor looks at. It learns that from the hook by
// which Clang loads a precompiled header's macros, so no way of reading a macro gets past it.

#ifndef PASSES_PARSE_HLSL_LEX_WORDS_H_
#define PASSES_PARSE_HLSL_LEX_WORDS_H_

#include <cstdint>
#include <vector>

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "passes/parse_hlsl/lex/token.h"

namespace weft::hlsl {

// A digest of a macro's definition as it is written, or one of these.
enum class Meaning : uint64_t {
  kNone,     // the name stands for itself
  kBuiltIn,  // such as __LINE__
  kMarked,   // a pragma has changed which messages the name draws
};

class Words : clang::IdentifierInfoLookup, clang::ExternalPreprocessorSource {
 public:
  struct Read {
    const Name* name;
    Meaning meaning;
    const clang::MacroInfo* macro;  // or null
  };

  Words(clang::Preprocessor& preprocessor, NameTable& names);
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;
  ~Words() override;

  NameTable& names() { return names_; }
  static const Name* NameOf(const clang::IdentifierInfo& word) {
    return static_cast<const Name*>(word.getFETokenInfo());
  }
  clang::IdentifierInfo& WordOf(const Name& name);

  // Whether the preprocessor would pass the name on as it is.
  bool IsPlain(const Name& name) const {
    return name.number >= words_.size() || covered().IsPlain(name.number);
  }
  // The same without a branch, for names that were given to Cover(). It holds until that or Clang
  // runs.
  struct Covered {
    bool IsPlain(uint32_t number) const {
      return !words[number]->hasMacroDefinition() && !words[number]->isPoisoned();
    }
    const clang::IdentifierInfo* const* words;
  };
  Covered covered() const { return {words_.data()}; }
  void Cover(const Name& name) {
    if (name.number >= words_.size()) words_.resize(2 * names_.size(), none_);
  }
  Read Look(const Name& name);
  // The same, as a look of the preprocessor's.
  Read Use(const Name& name);
  // Spares Look() a digest.
  void Learn(const clang::MacroInfo& macro, Meaning meaning) { meanings_[&macro] = meaning; }
  Meaning MeaningOf(const clang::MacroInfo& macro);
  // From the macro's name to the end of its body.
  llvm::StringRef TextOf(const clang::MacroInfo& macro) const;

  // From now on, the first look at each name goes to the end of reads().
  void Watch();
  llvm::ArrayRef<Read> reads() const { return reads_; }

 private:
  clang::IdentifierInfo* Find(const Name& name) const {
    return name.number < words_.size() && words_[name.number] != none_ ? words_[name.number]
                                                                       : nullptr;
  }
  void Tie(clang::IdentifierInfo& word);

  clang::IdentifierInfo* get(llvm::StringRef text) override;
  void updateOutOfDateIdentifier(const clang::IdentifierInfo& word) override;
  void ReadDefinedMacros() override {}
  clang::IdentifierInfo* GetIdentifier(uint64_t) override { return nullptr; }
  clang::Module* getModule(unsigned) override { return nullptr; }

  clang::Preprocessor& preprocessor_;
  NameTable& names_;
  std::vector<clang::IdentifierInfo*> words_;  // by the name's number
  // Stands there for a name that Clang has not met.
  clang::IdentifierInfo* none_;
  std::vector<clang::IdentifierInfo*> unwatched_;
  llvm::DenseMap<const clang::MacroInfo*, Meaning> meanings_;
  std::vector<Read> reads_;
  bool is_watching_ = false;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_WORDS_H_
