// Most of a shader is its engine's headers, and most of their functions are never called. Each must
// still be checked, but in a batch only once: where an earlier source began with the very same
// tokens, and a body there drew no message and changed nothing outside itself, it does the same
// here. So unless something that is parsed mentions the function's name, its body can be skipped.

#ifndef PASSES_PARSE_HLSL_PARSE_KNOWN_BODIES_H_
#define PASSES_PARSE_HLSL_PARSE_KNOWN_BODIES_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "passes/parse_hlsl/syntax/program.h"
#include "pipeline/core/memo.h"

namespace weft::hlsl {

class KnownBodies {
 public:
  struct Body {
    TokenIndex name;
    TokenIndex start;  // its opening brace
    TokenIndex end;    // after its closing one
  };

  // Without a memo, it knows nothing and keeps nothing.
  KnownBodies(Memo* memo, Program& program, llvm::ArrayRef<Token> tokens);

  // Where the body that starts there ends, if it can be skipped; or else 0.
  TokenIndex SkipFrom(TokenIndex start) const { return skipped_.lookup(start); }

  // Notes a body that drew no message and changed nothing outside itself.
  void AddHarmless(const Body& body);
  // After a parse without errors.
  void Publish();

 private:
  // The tokens up to a brace that closes at the top level.
  struct Prefix {
    TokenIndex end;
    uint64_t digest;
  };

  std::vector<Body> Recall(const Program& program, llvm::ArrayRef<Token> tokens);
  void FindUnmentioned(llvm::ArrayRef<Body> bodies, llvm::ArrayRef<Token> tokens,
                       const Name* entry);

  Memo* memo_;
  llvm::DenseMap<TokenIndex, TokenIndex> skipped_;
  TokenIndex known_until_ = 0;
  std::vector<Prefix> new_prefixes_;
  std::vector<Body> new_bodies_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_KNOWN_BODIES_H_
