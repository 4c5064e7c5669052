// Brings the IR of a unit that an older weft saved up to today's conventions.

#ifndef PIPELINE_RUN_MIGRATE_H_
#define PIPELINE_RUN_MIGRATE_H_

#include "llvm/IR/Module.h"
#include "pipeline/core/target.h"

namespace weft {

// `module` has passed LLVM's verifier, and nothing else: what is malformed stays as it is.
void MigrateFromFormat1(llvm::Module& module, const Target& target);

}  // namespace weft

#endif  // PIPELINE_RUN_MIGRATE_H_
