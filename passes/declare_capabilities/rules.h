// What each instruction needs: by the grammar, and by the rules that only the specifications state.

#ifndef PASSES_DECLARE_CAPABILITIES_RULES_H_
#define PASSES_DECLARE_CAPABILITIES_RULES_H_

#include "passes/declare_capabilities/requirements.h"
#include "pipeline/spirv/module.h"

namespace weft::passes {

// The entry points' interfaces must be complete.
void CollectRequirements(const spirv::Module& module, Requirements& requirements);

}  // namespace weft::passes

#endif  // PASSES_DECLARE_CAPABILITIES_RULES_H_
