// DXC gives an RWStructuredBuffer a counter, and so a binding, when it first meets a use that might
// need one: it reads the entry points, then what they call. Inlining and dead code removal lose
// that order, so it is recorded here, as the attribute `counter(n)`.

#ifndef PASSES_ENTRY_POINTS_COUNTER_ORDER_H_
#define PASSES_ENTRY_POINTS_COUNTER_ORDER_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Function.h"

namespace weft::entry_points {

void RecordCounterOrder(llvm::Module& module, llvm::ArrayRef<llvm::Function*> roots);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_COUNTER_ORDER_H_
