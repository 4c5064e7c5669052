// Other front ends walk an array with a pointer, and a shader has only indices. This counts the
// bytes instead, and compares the counts:
//
//   %p = phi [@a, %entry], [%next, %loop]          %n = phi [0, %entry], [%n + 4, %loop]
//   %next = gep float, %p, 1                  =>   %p = gep i8, @a, %n
//   %done = icmp eq %next, (gep float, @a, 8)      %done = icmp eq (%n + 4), 32

#ifndef PASSES_IMPORT_RESOURCES_POINTER_STEPS_H_
#define PASSES_IMPORT_RESOURCES_POINTER_STEPS_H_

#include "llvm/IR/Function.h"

namespace weft::import_resources {

// Afterwards no phi or select of pointers takes a step from another. Returns whether it changed
// anything.
bool CountPointerSteps(llvm::Function& function);

// Replaces comparisons and differences of two pointers into one variable or buffer by those of
// their offsets. Returns whether it changed anything.
bool ComparePointersByOffset(llvm::Function& function);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_POINTER_STEPS_H_
