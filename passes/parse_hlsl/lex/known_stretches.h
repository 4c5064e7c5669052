// Preprocesses a header once. After a token of a file, or a `#define`, nothing is under way, so the
// preprocessor can be moved from one such place to a later one, and be told what it would have
// found:
//
//   #ifndef LIGHT_H             Clang reads
//   #define LIGHT_H             Clang reads
//   struct Light { ... };       a stretch: text, macros' uses and definitions, and whole #if's
//   #include "shadow.h"         Clang reads, so files are sought and listed as ever
//   float3 Shade() { ... }      a stretch
//   #endif                      Clang reads
//
// A stretch is kept under the file's contents and its offset, and holds wherever the names that it
// read mean the same. Whatever else happens ends it: an include, a pragma, `#line`, a built-in
// macro or a message.

#ifndef PASSES_PARSE_HLSL_LEX_KNOWN_STRETCHES_H_
#define PASSES_PARSE_HLSL_LEX_KNOWN_STRETCHES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "clang/Lex/Lexer.h"
#include "passes/parse_hlsl/lex/preprocessor_run.h"
#include "passes/parse_hlsl/lex/stretch.h"
#include "passes/parse_hlsl/lex/words.h"
#include "pipeline/core/memo.h"

namespace weft::hlsl {

class KnownStretches {
 public:
  KnownStretches(const Unit& unit, PreprocessorRun& run, Words& words, std::vector<Token>& tokens);

  // For when `lexer` is at such a place. If a known stretch starts there, it appends the tokens
  // and moves the lexer past them.
  void Visit(clang::Lexer& lexer);
  // For the same lexer, once it has been moved on through plain text.
  void Extend(clang::Lexer& lexer);
  // At the end of the input.
  void Finish() { CloseAll(); }

 private:
  class Watcher;

  // How far everything had come.
  struct Mark {
    uint32_t offset;
    uint32_t expansions;
    uint64_t expanded_tokens;
    size_t tokens;
    size_t reads;
    size_t changes;
  };

  // A stretch that is being read. Those inside an `#if` of another count only if that one ends
  // before the `#endif`.
  struct Open {
    clang::SourceLocation conditional;  // the innermost around it, if any
    std::optional<Memo::Key> key;       // nothing if it is not to be kept
    Mark start;
    Mark end;
  };

  Mark MarkAt(clang::Lexer& lexer) const;
  bool Resume(clang::Lexer& lexer);
  bool Skip(clang::Lexer& lexer, std::optional<Memo::Key>& key);
  std::optional<Words::Read> FindDifference(const Stretch& stretch);
  void Store(const Open& stretch);
  void CloseAll();

  const Unit& unit_;
  PreprocessorRun& run_;
  Words& words_;
  std::vector<Token>& tokens_;
  std::vector<MacroChange> changes_;
  std::vector<const Name*> names_;  // of the stretch that was last tried

  std::vector<Open> open_;  // from the outermost in, all of `file_`
  clang::FileID file_;
  size_t messages_ = 0;  // when they began
  bool is_interrupted_ = true;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_KNOWN_STRETCHES_H_
