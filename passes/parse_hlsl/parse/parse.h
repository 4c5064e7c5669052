#ifndef PASSES_PARSE_HLSL_PARSE_PARSE_H_
#define PASSES_PARSE_HLSL_PARSE_PARSE_H_

#include <memory>

#include "passes/parse_hlsl/syntax/program.h"
#include "pipeline/core/unit.h"

namespace weft::hlsl {

// Preprocesses, parses and checks the unit's source, and makes no IR. Messages go to the unit;
// after an error, the program has what could be read. It refers to the unit, which must outlive it.
// With a transcript to fill, it also reads on after the preprocessor's errors, and reads the bodies
// of unused templates. Such a program is not one to generate code from.
std::unique_ptr<Program> ParseAndCheck(Unit& unit, Transcript* transcript = nullptr);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_PARSE_H_
