// An index that is uniform in each iteration is not once lanes have left in different ones:
//
//   for (i = 0;; ++i) if (i == mine) { t = Textures[i]; break; }
//   t.Load(...);

#ifndef PASSES_LEGALIZE_RESOURCES_LOOP_ENDS_H_
#define PASSES_LEGALIZE_RESOURCES_LOOP_ENDS_H_

#include "llvm/IR/Function.h"

namespace weft::legalize_resources {

// Marks as non-uniform each handle that a loop chooses and that is used after it. Returns whether
// there was one.
bool MarkHandlesThatLeaveLoops(llvm::Function& function);

}  // namespace weft::legalize_resources

#endif  // PASSES_LEGALIZE_RESOURCES_LOOP_ENDS_H_
