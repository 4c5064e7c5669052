// Other front ends ask for SPIR-V decorations in metadata. Those of a global reach
// `select-instructions`, but no pass keeps those of an instruction, a function or a parameter.

#ifndef PASSES_PARSE_IR_CODE_DECORATIONS_H_
#define PASSES_PARSE_IR_CODE_DECORATIONS_H_

#include "pipeline/core/unit.h"

namespace weft::parse_ir {

// Says `NoContraction`, rounding and saturation in LLVM's own terms, and lets pass what only allows
// or describes something. Returns false after an error that names any other.
bool ReadCodeDecorations(Unit& unit);

}  // namespace weft::parse_ir

#endif  // PASSES_PARSE_IR_CODE_DECORATIONS_H_
