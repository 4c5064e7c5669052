// LLVM's optimizer moves a small struct as one wide integer. Typed accesses pack its fields into
// that integer and take them out again, which would ask the device for 64-bit integers:
//
//   %pair = or (zext %a), (shl (zext %b), 32)
//   store (trunc (lshr %pair, 32)), %p           =>   store %b, %p

#ifndef PASSES_IMPORT_RESOURCES_PACKED_FIELDS_H_
#define PASSES_IMPORT_RESOURCES_PACKED_FIELDS_H_

#include "llvm/IR/Function.h"

namespace weft::import_resources {

// Replaces each truncation that gives a field back by that field.
void UnpackFields(llvm::Function& function);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_PACKED_FIELDS_H_
