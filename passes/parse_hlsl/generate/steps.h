// -fspv-debug=steps: operations that hold a statement's place and a variable's value through every
// pass, so that a debugger can stop at each and show each.
//
//   uint unused = n * 3;     =>     Step.1()  %v = mul %n, 3  Step.3(%v)  value(%v, "unused")

#ifndef PASSES_PARSE_HLSL_GENERATE_STEPS_H_
#define PASSES_PARSE_HLSL_GENERATE_STEPS_H_

#include "llvm/IR/Module.h"
#include "passes/parse_hlsl/generate/builder.h"

namespace weft::hlsl {

// These two do nothing without the flag.
void MarkStatement(Builder& b, Position position);
void MarkResume(Builder& b);

// Uses each value that the finished module gives to a variable.
void KeepValues(const Program& program, llvm::Module& module);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_STEPS_H_
