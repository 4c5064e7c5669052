// A small module that is valid only if a large one is.
//
// SPIRV-Tools' validator spends thousands of machine instructions on each of SPIR-V's, and up to
// cubic time on control flow. So what weft's own rules prove right is left out: the control flow,
// and most arithmetic and accesses to memory. Of the rest, one instruction of each kind stands for
// all, since the verdict on `OpDPdx %float %a` depends only on the type of %a.
//
//   %c = OpFAdd %float %a %b
//   %d = OpDPdx %float %c                         %d = OpDPdx %float %undefined
//        OpSelectionMerge %end None          =>        OpUnreachable
//        OpBranchConditional %if %then %end
//   %then = OpLabel
//   %e = OpDPdx %float %d

#ifndef PASSES_VALIDATE_DIGEST_H_
#define PASSES_VALIDATE_DIGEST_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/validation.h"

namespace weft::validate {

// Gives nothing for a module that is wrong in a way that a digest would hide, or that may be. A
// digest that is invalid proves nothing.
std::optional<spirv::Module> Digest(llvm::ArrayRef<uint32_t> words, spirv::BlockLayout layout);

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_DIGEST_H_
