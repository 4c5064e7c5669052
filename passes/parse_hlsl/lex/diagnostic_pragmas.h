// `#pragma dxc diagnostic` and `#pragma clang diagnostic`, as the -W settings that hold at each
// place. All tokens are read before any is parsed, so the settings are kept by place.

#ifndef PASSES_PARSE_HLSL_LEX_DIAGNOSTIC_PRAGMAS_H_
#define PASSES_PARSE_HLSL_LEX_DIAGNOSTIC_PRAGMAS_H_

#include <string>
#include <vector>

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/ArrayRef.h"

namespace weft::hlsl {

class DiagnosticPragmas {
 public:
  struct Pragma {
    clang::SourceLocation location;
    std::string verb;  // push, pop, ignored, warning, error or fatal
    std::string flag;  // without its "-W"
    size_t previous;   // how many pragmas lead to the state that this one builds on

    std::string ToString() const;
  };

  void Register(clang::Preprocessor& preprocessor);

  // Those read so far.
  llvm::ArrayRef<Pragma> all() const { return pragmas_; }
  // As in `Options::warnings`.
  std::vector<std::string> SettingsAt(const clang::SourceManager& manager,
                                      clang::SourceLocation location) const;

 private:
  class Handler;

  std::vector<Pragma> pragmas_;
  std::vector<size_t> pushed_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_DIAGNOSTIC_PRAGMAS_H_
