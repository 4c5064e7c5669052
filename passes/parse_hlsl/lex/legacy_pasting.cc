#include "passes/parse_hlsl/lex/legacy_pasting.h"

#include <memory>
#include <string>

#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace weft::hlsl {
namespace {

namespace tok = clang::tok;
using clang::IdentifierInfo;
using Tokens = llvm::SmallVector<clang::Token, 16>;

class Rewriter : public clang::PPCallbacks {
 public:
  explicit Rewriter(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  // FXC has no variadic macros.
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::MacroInfo& macro = *directive->getMacroInfo();
    const llvm::ArrayRef<clang::Token> body = macro.tokens();
    const auto is_paste = [&](size_t i) { return i < body.size() && body[i].is(tok::hashhash); };
    if (macro.getNumParams() == 0 || macro.isVariadic() ||
        llvm::none_of(body, [](const clang::Token& it) { return it.is(tok::hashhash); })) {
      return;
    }
    const auto made = [&](tok::TokenKind kind, IdentifierInfo* word = nullptr) {
      return Make(body.front().getLocation(), kind, word);
    };
    // It keeps the commas that an argument expands to from parting arguments.
    IdentifierInfo* all = Word("all.arguments");
    IdentifierInfo* variadic = Word("__VA_ARGS__");
    Define(all, macro, variadic, made(tok::identifier, variadic)).setIsC99Varargs();

    // Each use of a parameter becomes a parameter of the rest.
    IdentifierInfo* rest = Word(name.getIdentifierInfo()->getName() + ".rest");
    Tokens call = {made(tok::identifier, rest), made(tok::l_paren)};
    Tokens inner;
    llvm::SmallVector<IdentifierInfo*, 8> uses;
    for (size_t i = 0; i < body.size(); ++i) {
      const bool is_text = body[i].is(tok::hash);
      IdentifierInfo* word = body[is_text ? i + 1 : i].getIdentifierInfo();
      clang::Token& kept = inner.emplace_back(body[i]);
      if (word == nullptr || macro.getParameterNum(word) < 0) continue;
      if (!uses.empty()) call.push_back(made(tok::comma));
      if (is_text) {
        call.append({made(tok::hash), made(tok::identifier, word)});
        ++i;
      } else if (is_paste(i - 1) || is_paste(i + 1)) {
        call.push_back(made(tok::identifier, word));
      } else {
        call.append({made(tok::identifier, all), made(tok::l_paren), made(tok::identifier, word),
                     made(tok::r_paren)});
      }
      kept.setKind(tok::identifier);
      kept.setIdentifierInfo(uses.emplace_back(Word("use." + llvm::Twine(uses.size()))));
    }
    call.push_back(made(tok::r_paren));
    Define(rest, macro, uses, inner);
    llvm::SmallVector<IdentifierInfo*, 8> parameters;
    for (const IdentifierInfo* parameter : macro.params()) {
      parameters.push_back(Word(parameter->getName()));
    }
    Define(name.getIdentifierInfo(), macro, parameters, call);
  }

 private:
  // No source can spell one with a dot in it.
  IdentifierInfo* Word(const llvm::Twine& text) {
    return preprocessor_.getIdentifierInfo(text.str());
  }

  static clang::Token Make(clang::SourceLocation at, tok::TokenKind kind, IdentifierInfo* word) {
    clang::Token token;
    token.startToken();
    token.setKind(kind);
    token.setLocation(at);
    token.setLength(1);
    token.setIdentifierInfo(word);
    return token;
  }

  clang::MacroInfo& Define(IdentifierInfo* name, const clang::MacroInfo& origin,
                           llvm::ArrayRef<IdentifierInfo*> parameters,
                           llvm::ArrayRef<clang::Token> body) {
    clang::MacroInfo* macro = preprocessor_.AllocateMacroInfo(origin.getDefinitionLoc());
    macro->setDefinitionEndLoc(origin.getDefinitionEndLoc());
    macro->setIsFunctionLike();
    macro->setParameterList(parameters, preprocessor_.getPreprocessorAllocator());
    macro->setTokens(body, preprocessor_.getPreprocessorAllocator());
    // A header without a guard would seem to change it.
    macro->setIsAllowRedefinitionsWithoutWarning(true);
    preprocessor_.appendDefMacroDirective(name, macro);
    return *macro;
  }

  clang::Preprocessor& preprocessor_;
};

}  // namespace

void PasteAsFxc(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Rewriter>(preprocessor));
}

}  // namespace weft::hlsl
