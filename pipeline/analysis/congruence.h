// An optimizer turns `a[i]` in a loop into a count of bytes, such as `phi [24, %n + 32]`. Which
// member that reaches shows only in the remainder of all its values.

#ifndef PIPELINE_ANALYSIS_CONGRUENCE_H_
#define PIPELINE_ANALYSIS_CONGRUENCE_H_

#include <cstdint>

#include "llvm/IR/Value.h"

namespace weft {

// Every value is `remainder` more than a multiple of `modulus`. A modulus of 0 makes it a constant,
// and one of 1 says nothing.
struct Congruence {
  int64_t modulus = 1;
  int64_t remainder = 0;
};

// For an integer that is an offset or a size, so that its arithmetic does not wrap.
Congruence CongruenceOf(const llvm::Value* value);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_CONGRUENCE_H_
