// `globallycoherent` may stand on a parameter, a field or a local variable, but only a resource's
// global can carry it to the device. So every resource that can reach such a place becomes
// coherent.

#ifndef PASSES_PARSE_HLSL_GENERATE_COHERENCE_H_
#define PASSES_PARSE_HLSL_GENERATE_COHERENCE_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/ValueHandle.h"

namespace weft::hlsl {

// Gives `globallycoherent` to the resources that these handles may stand for.
void MakeCoherent(llvm::ArrayRef<llvm::WeakTrackingVH> handles);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_COHERENCE_H_
