#ifndef PASSES_PARSE_HLSL_GENERATE_MODULE_H_
#define PASSES_PARSE_HLSL_GENERATE_MODULE_H_

#include "llvm/IR/Module.h"
#include "passes/parse_hlsl/syntax/program.h"

namespace weft::hlsl {

// Turns a program that has no errors into IR, in the conventions of docs/ir.md. Only what an entry
// point or an exported function reaches is generated, and there it reports what no module can do.
void GenerateModule(Program& program, llvm::Module& module);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_MODULE_H_
