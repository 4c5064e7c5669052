// The initializers of globals that are no constants. Each is a function, since they are found out
// of order.

#ifndef PASSES_PARSE_HLSL_GENERATE_INITIALIZERS_H_
#define PASSES_PARSE_HLSL_GENERATE_INITIALIZERS_H_

#include <vector>

#include "passes/parse_hlsl/generate/frame.h"

namespace weft::hlsl {

struct Initializer {
  const Variable* variable;
  llvm::Function* function;
};

Initializer GenerateInitializer(Frame f, const Variable& variable);

// Makes the function that runs them in the order of their definitions. A template's instance has
// no place in that order, so its initializer runs before the first that may read it.
void CallInOrder(Builder& b, Globals& globals, std::vector<Initializer> initializers);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_INITIALIZERS_H_
