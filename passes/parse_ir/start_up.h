// What a module does before and after its entry points run: it gives a group's memory its first
// values, and calls the functions of `llvm.global_ctors` and `llvm.global_dtors`.

#ifndef PASSES_PARSE_IR_START_UP_H_
#define PASSES_PARSE_IR_START_UP_H_

#include "pipeline/core/unit.h"

namespace weft::parse_ir {

// Makes a shader's entry points do that themselves, and a listed kernel an initializer or a
// finalizer. May report errors.
void SettleStartUp(Unit& unit, bool is_library);

}  // namespace weft::parse_ir

#endif  // PASSES_PARSE_IR_START_UP_H_
