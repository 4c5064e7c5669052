// Which target a unit is for. Its triple is always one of:
//
//   spirv-unknown-vulkan1.N-STAGE
//   spirv32-unknown-unknown, spirv64-unknown-unknown, spirv-unknown-unknown
//   dxil-pc-shadermodel6.N-STAGE
//
// where the second row may carry a SPIR-V version, as in spirv64v1.2.

#ifndef PIPELINE_CORE_TRIPLE_H_
#define PIPELINE_CORE_TRIPLE_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"
#include "pipeline/core/options.h"

namespace weft {

// The canonical form of `spelled`, which may be an old spelling, partial or empty. The options fill
// in its stage and set its version. Nothing if weft has no such target.
std::optional<llvm::Triple> CanonicalTriple(llvm::StringRef spelled, const Options& options);

// A library where the triple names none.
Stage StageOf(const llvm::Triple& triple);

TargetEnvironment EnvironmentOf(const llvm::Triple& triple);

// Whether the triple fixes the version of SPIR-V, as Vulkan's all do.
bool NamesSpirvVersion(const llvm::Triple& triple);

// As in a module's header.
uint32_t SpirvVersionOf(TargetEnvironment environment);
uint32_t SpirvVersionOf(const llvm::Triple& triple);

}  // namespace weft

#endif  // PIPELINE_CORE_TRIPLE_H_
