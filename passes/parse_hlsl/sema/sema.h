// The state of checking. The rest of this folder is functions of it, which the grammar calls with
// what it has read. They see no tokens. Each reports its own errors, and given a type or an
// expression that is an error already, gives an error without another message.

#ifndef PASSES_PARSE_HLSL_SEMA_SEMA_H_
#define PASSES_PARSE_HLSL_SEMA_SEMA_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/constants/evaluator.h"
#include "passes/parse_hlsl/diagnose/diagnose.h"
#include "passes/parse_hlsl/sema/known_calls.h"
#include "passes/parse_hlsl/sema/replayer.h"
#include "passes/parse_hlsl/sema/symbol_table.h"
#include "passes/parse_hlsl/syntax/program.h"

namespace weft::hlsl {

struct Expansion;

// Where the next declaration or expression stands. Kept tokens are read at a site of their own.
struct Site {
  Scope* scope = nullptr;
  Function* function = nullptr;    // whose body this is in
  BufferBlock* block = nullptr;    // the cbuffer that this is in
  Expansion* expansion = nullptr;  // the item of a list that this is in, if `...` may follow that
  bool in_pattern = false;         // in a template's signature, whose parameters are unknown
  bool is_unevaluated = false;     // in `sizeof` or `decltype`, where a call needs no body
};

// Where `break`, `continue` and labels may stand.
struct Jumps {
  bool in_loop = false;
  bool* breaks = nullptr;         // set by a `break`; null outside loops and switches
  Scope* switch_scope = nullptr;  // if a label may stand here
  const Type* selector = nullptr;
  std::set<std::optional<int64_t>>* labels = nullptr;
};

// The work that templates have caused.
struct Instances {
  std::deque<Function*> used;                      // whose bodies are still to be read
  std::map<TemplateArguments, const Type*> packs;  // see PackArgument
  // Those of namespaces; see Request.
  llvm::DenseMap<const Name*, llvm::TinyPtrVector<Template*>> function_templates;
  std::vector<UserRecord*> records;
  size_t records_defined = 0;  // of those, how many have their outside members
  unsigned count = 0;
  unsigned depth = 0;
};

struct Sema : Site {
  // `cursor` is the grammar's. It decides which names are declared yet.
  Sema(Program& program, Replayer& replayer, const TokenIndex& cursor)
      : program(program),
        types(program.types),
        reporter(program.reporter),
        journal(program.journal),
        replayer(replayer),
        symbols(program, cursor),
        evaluator(program) {
    scope = program.global_scope = symbols.global_scope();
  }

  // Is in a new block while the result lives.
  llvm::SaveAndRestore<Scope*> EnterBlock() {
    return {scope, symbols.NewScope(Scope::Kind::kBlock, scope)};
  }

  Program& program;
  TypeTable& types;
  Reporter& reporter;
  Journal& journal;
  Replayer& replayer;
  SymbolTable symbols;
  Evaluator evaluator;
  Diagnoser diagnoser = {program, reporter, evaluator};
  Instances instances;

  // Of the body being checked.
  Jumps jumps;
  bool has_return = false;
  llvm::DenseSet<const Symbol*> leaked_counters;  // of `for` loops, before HLSL 2021

  unsigned initializers = 0;         // how many have been checked
  Variable* initializing = nullptr;  // whose initializer is being checked
  BufferBlock* globals_block = nullptr;
  std::vector<Function*>* methods = nullptr;  // whose bodies wait for the outermost struct's end
  KnownCalls known_calls;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_SEMA_H_
