// An integer of more than 64 bits is computed as words of 32, which every device has. The last word
// keeps its spare bits zero.
//
//   %s = add i96 %a, %b     =>     %s.0 = add i32 %a.0, %b.0
//                                  %s.1 = add i32 (add i32 %a.1, %b.1), (carry of %s.0) ...

#ifndef PASSES_LEGALIZE_INTEGERS_WIDE_H_
#define PASSES_LEGALIZE_INTEGERS_WIDE_H_

#include "llvm/IR/Function.h"

namespace weft::legalize_integers {

bool IsWide(const llvm::Type* type);

// What it makes may have odd widths below 64. The old instructions stay, and are dead unless
// something without a form in words uses them.
void SplitWideIntegers(llvm::Function& function);

}  // namespace weft::legalize_integers

#endif  // PASSES_LEGALIZE_INTEGERS_WIDE_H_
