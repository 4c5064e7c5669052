// The mistakes that a signature can have on any target.

#ifndef PASSES_ENTRY_POINTS_SIGNATURE_CHECKS_H_
#define PASSES_ENTRY_POINTS_SIGNATURE_CHECKS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/entry_points/shader.h"
#include "passes/entry_points/signature.h"

namespace weft::entry_points {

// These fail after reporting an error.

// The interpolation modifiers that a parameter, a result or a field has itself.
bool CheckModifiers(Unit& unit, Declaration declaration, Point point);
bool CheckElements(Unit& unit, const Shader& shader, llvm::ArrayRef<Element> elements);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SIGNATURE_CHECKS_H_
