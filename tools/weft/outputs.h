// Turns a compilation into the files that its command line names.

#ifndef TOOLS_WEFT_OUTPUTS_H_
#define TOOLS_WEFT_OUTPUTS_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "tools/weft/compile.h"

namespace weft {

llvm::StringRef BytesOf(llvm::ArrayRef<uint32_t> words);

// Writes the outputs, or only the diagnostics if the compilation failed. What is meant for
// standard error goes to `messages`.
ExitStatus WriteOutputs(const Compilation& compilation, const CommandLine& command_line,
                        llvm::raw_ostream& messages);

}  // namespace weft

#endif  // TOOLS_WEFT_OUTPUTS_H_
