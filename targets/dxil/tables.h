// The parts of the DXIL target's table that have a file of their own.

#ifndef TARGETS_DXIL_TABLES_H_
#define TARGETS_DXIL_TABLES_H_

#include <span>

#include "targets/table.h"

namespace weft::dxil {

std::span<const TargetRow> ArithmeticRows();

}  // namespace weft::dxil

#endif  // TARGETS_DXIL_TABLES_H_
