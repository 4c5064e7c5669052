// An optimizer spells `s.a[i]` as a step of `i` elements from the start of `a`, which may lead to
// any member of `s`. What `i` can be tells whether it does.

#ifndef PIPELINE_ANALYSIS_RANGES_H_
#define PIPELINE_ANALYSIS_RANGES_H_

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Value.h"

namespace weft {

// Holds every value of an integer. Beyond what LLVM knows of it, this sees the counter of a loop
// that has constant ends.
llvm::ConstantRange RangeOf(const llvm::Value* value, const llvm::DataLayout& layout);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_RANGES_H_
