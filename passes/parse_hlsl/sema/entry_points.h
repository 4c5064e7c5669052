#ifndef PASSES_PARSE_HLSL_SEMA_ENTRY_POINTS_H_
#define PASSES_PARSE_HLSL_SEMA_ENTRY_POINTS_H_

#include "passes/parse_hlsl/syntax/program.h"
#include "pipeline/core/unit.h"

namespace weft::hlsl {

// Fills `program.entry_points`: the function that -E names, which gets the stage of -T, or in a
// library those with `[shader]` or `export`.
void FindEntryPoints(Program& program, Unit& unit);

// Of the function that the options ask for, if they do.
llvm::StringRef UnqualifiedEntryName(const Options& options);
// Whether that function is missing, or the patch function of a hull shader.
bool LacksEntryPoint(const Program& program);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_ENTRY_POINTS_H_
