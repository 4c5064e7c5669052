// What plain IR and SPIR-V's own instructions can spell, which every SPIR-V target shares.

#ifndef TARGETS_PORTABLE_H_
#define TARGETS_PORTABLE_H_

#include <span>

#include "targets/table.h"

namespace weft {

std::span<const TargetRow> PortableRows();

// The row's instruction on the first operand, without the flag that LLVM puts after it.
llvm::Value* ExpandFirstOperand(Expansion& e);

}  // namespace weft

#endif  // TARGETS_PORTABLE_H_
