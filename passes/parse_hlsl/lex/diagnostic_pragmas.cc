#include "passes/parse_hlsl/lex/diagnostic_pragmas.h"

#include <algorithm>

#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/Pragma.h"
#include "llvm/ADT/STLExtras.h"

namespace weft::hlsl {

class DiagnosticPragmas::Handler : public clang::PragmaHandler {
 public:
  explicit Handler(DiagnosticPragmas& owner) : PragmaHandler("diagnostic"), owner_(owner) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token& token) override {
    Pragma pragma = {.location = introducer.Loc, .previous = owner_.pragmas_.size()};
    preprocessor.LexUnexpandedToken(token);
    if (token.is(clang::tok::identifier)) pragma.verb = token.getIdentifierInfo()->getName();
    if (const unsigned problem = Complete(pragma, preprocessor, token)) {
      preprocessor.Diag(token, problem);
    } else {
      owner_.pragmas_.push_back(std::move(pragma));
    }
  }

 private:
  // Gives Clang's number for what is wrong with the pragma, or 0.
  unsigned Complete(Pragma& pragma, clang::Preprocessor& preprocessor, clang::Token& token) {
    std::vector<size_t>& pushed = owner_.pushed_;
    if (pragma.verb == "push") {
      pushed.push_back(pragma.previous);
    } else if (pragma.verb == "pop") {
      if (pushed.empty()) return clang::diag::warn_pragma_diagnostic_cannot_pop;
      pragma.previous = pushed.back();
      pushed.pop_back();
    } else if (llvm::is_contained({"ignored", "warning", "error", "fatal"}, pragma.verb)) {
      preprocessor.LexUnexpandedToken(token);
      const std::string spelling = preprocessor.getSpelling(token);
      llvm::StringRef flag = spelling;
      if (!flag.consume_front("\"-W") || !flag.consume_back("\"")) {
        return clang::diag::warn_pragma_diagnostic_invalid_option;
      }
      pragma.flag = flag;
    } else {
      return clang::diag::warn_pragma_diagnostic_invalid;
    }
    return 0;
  }

  DiagnosticPragmas& owner_;
};

std::string DiagnosticPragmas::Pragma::ToString() const {
  return "#pragma dxc diagnostic " + verb + (flag.empty() ? "" : " \"-W" + flag + "\"");
}

// Clang's own handler, which this replaces, would refuse the flags that only DXC and weft have.
void DiagnosticPragmas::Register(clang::Preprocessor& preprocessor) {
  for (const char* space : {"dxc", "clang"})
    preprocessor.AddPragmaHandler(space, new Handler(*this));
}

std::vector<std::string> DiagnosticPragmas::SettingsAt(const clang::SourceManager& manager,
                                                       clang::SourceLocation location) const {
  const auto after = llvm::partition_point(pragmas_, [&](const Pragma& pragma) {
    return location.isValid() && manager.isBeforeInTranslationUnit(pragma.location, location);
  });
  std::vector<std::string> settings;
  for (size_t count = after - pragmas_.begin(); count != 0; count = pragmas_[count - 1].previous) {
    const Pragma& pragma = pragmas_[count - 1];
    if (pragma.flag.empty()) continue;
    if (pragma.verb == "warning") {
      llvm::append_values(settings, "no-error=" + pragma.flag, pragma.flag);
    } else {
      settings.push_back((pragma.verb == "ignored" ? "no-" : "error=") + pragma.flag);
    }
  }
  std::ranges::reverse(settings);
  return settings;
}

}  // namespace weft::hlsl
