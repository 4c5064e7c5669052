// The tree keeps no names, and nothing of a statement with an error. An editor needs both, so it
// has the parser write down each name as it is read. A template's are there once for each instance.

#ifndef PASSES_PARSE_HLSL_SYNTAX_TRANSCRIPT_H_
#define PASSES_PARSE_HLSL_SYNTAX_TRANSCRIPT_H_

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/lex/directive_log.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

struct Transcript {
  struct Mention {
    const Name* name;
    Position position;
    llvm::ArrayRef<Symbol*> found = {};
    Scope* scope = nullptr;        // in which it stands, or the A of `A::name`
    bool is_qualified = false;     // as `A::name`
    const Type* object = nullptr;  // of `object.name`, which has no scope
    bool is_declaration = false;   // of a struct or a namespace, which may have been known
    size_t declared = 0;           // how many of the declarations came before it
  };
  // The overload that a call or a later declaration means. It is one of the two.
  struct Choice {
    Position position;
    Function* function = nullptr;
    const BuiltinSignature* builtin = nullptr;
  };
  struct Declaration {
    Symbol* symbol;
    Position position;  // which the symbol forgets if it is defined later
  };

  // With a log, all is read anew. Without one, the unit's memo may spare the work on what an
  // earlier parse has seen, and then the transcript lacks that too.
  DirectiveLog* log = nullptr;
  // If this is given, the body of a function is skipped unless it has this word.
  llvm::StringRef focus;

  std::vector<Declaration> declarations;
  std::vector<Mention> mentions;
  std::vector<Choice> choices;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_TRANSCRIPT_H_
