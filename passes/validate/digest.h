// A small module that is valid only if a large one is.
//
// SPIRV-Tools' validator spends thousands of machine instructions on each of SPIR-V's, and up to
// cubic time on control flow. But its verdict on `OpIAdd %uint %a %b` depends only on the types of
// %a and %b. So once flow_rules.h has proved a function's control flow right, one instruction of
// each kind stands for all, and the blocks need no edges:
//
//   %c = OpIAdd %uint %a %b                     %c = OpIAdd %uint %a %b
//        OpSelectionMerge %end None                  OpStore %p %c
//        OpBranchConditional %if %then %end          OpUnreachable
//   %then = OpLabel                       =>    ; then each kind of ending, once
//   %d = OpIAdd %uint %c %c
//        OpStore %p %d

#ifndef PASSES_VALIDATE_DIGEST_H_
#define PASSES_VALIDATE_DIGEST_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace weft::validate {

// Gives nothing for a module that is wrong in a way that a digest would hide, or that may be. A
// digest that is invalid proves nothing.
std::optional<std::vector<uint32_t>> Digest(llvm::ArrayRef<uint32_t> words);

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_DIGEST_H_
