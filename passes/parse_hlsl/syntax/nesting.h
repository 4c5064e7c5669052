#ifndef PASSES_PARSE_HLSL_SYNTAX_NESTING_H_
#define PASSES_PARSE_HLSL_SYNTAX_NESTING_H_

#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/lex/reporter.h"

namespace weft::hlsl {

// Counts one level of nesting while it lives, and stops the parse at the limit.
class Nesting {
 public:
  Nesting(unsigned& depth, unsigned limit, llvm::StringRef what, Reporter& reporter, Position at)
      : depth_(depth) {
    if (++depth_ > limit) {
      reporter.Fatal(at, what + " nest deeper than the limit of " + llvm::Twine(limit));
    }
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  unsigned& depth_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_NESTING_H_
