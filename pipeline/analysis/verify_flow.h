// The verifiers of the control-flow properties. Each gives the first fault that it finds, as in
// "block %loop of @main has a convergent call without a token", or nothing.

#ifndef PIPELINE_ANALYSIS_VERIFY_FLOW_H_
#define PIPELINE_ANALYSIS_VERIFY_FLOW_H_

#include <optional>
#include <string>

#include "llvm/IR/Module.h"

namespace weft {

// Every convergent call carries a token, and none that comes from outside a loop around the call.
std::optional<std::string> VerifyTokens(llvm::Module& module);

// Every cycle is a natural loop, and SPIR-V can spell every terminator.
std::optional<std::string> VerifyReducible(llvm::Module& module);

// The merge markers describe a nest of constructs that keeps SPIR-V's rules and those of
// SPV_KHR_maximal_reconvergence.
std::optional<std::string> VerifyStructured(llvm::Module& module);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_VERIFY_FLOW_H_
