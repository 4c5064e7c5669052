// What the preprocessor did that its tokens no longer show, for an editor. A compile keeps no log.

#ifndef PASSES_PARSE_HLSL_LEX_DIRECTIVE_LOG_H_
#define PASSES_PARSE_HLSL_LEX_DIRECTIVE_LOG_H_

#include <vector>

#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/lex/token.h"

namespace weft::hlsl {

class PreprocessorRun;

// Its strings and positions belong to the Sources that filled it.
struct DirectiveLog {
  struct Macro {
    llvm::StringRef name;
    SourceRange range;  // from its name to the end of its body
    bool has_parameters = false;
  };
  // An expansion, or the name after `defined`, `#ifdef`, `#ifndef` or `#undef`.
  struct MacroUse {
    llvm::StringRef name;
    Position position;
    Position definition;  // where the macro's range begins; none if it is not defined
  };
  struct Include {
    SourceRange range;     // of the name, with its quotes
    llvm::StringRef file;  // empty if there is none
  };

  std::vector<Macro> macros;
  std::vector<MacroUse> macro_uses;
  std::vector<Include> includes;
  std::vector<SourceRange>
      skipped;  // from a directive's `#` into the directive that ends the group
};

// Empties the log and has the run fill it. The run then reports errors after a missing include too.
void KeepLog(PreprocessorRun& run, DirectiveLog& log);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_DIRECTIVE_LOG_H_
