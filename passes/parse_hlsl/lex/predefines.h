#ifndef PASSES_PARSE_HLSL_LEX_PREDEFINES_H_
#define PASSES_PARSE_HLSL_LEX_PREDEFINES_H_

#include <string>

#include "pipeline/core/unit.h"

namespace weft::hlsl {

// DXC's predefined macros and the user's -D, as `#define` lines.
std::string Predefines(const Unit& unit);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_PREDEFINES_H_
