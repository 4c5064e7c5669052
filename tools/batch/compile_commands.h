#ifndef TOOLS_BATCH_COMPILE_COMMANDS_H_
#define TOOLS_BATCH_COMPILE_COMMANDS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "tools/batch/list.h"

namespace weft::batch {

// Writes a compile_commands.json with an entry for each job, and makes its folder. It may replace
// none of the files that the jobs name.
llvm::Error WriteCompileCommands(llvm::StringRef path, llvm::ArrayRef<Job> jobs);

}  // namespace weft::batch

#endif  // TOOLS_BATCH_COMPILE_COMMANDS_H_
