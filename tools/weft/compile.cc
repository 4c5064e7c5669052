#include "tools/weft/compile.h"

#include <string>

#include "pipeline/files.h"

namespace weft {

ExitStatus CompileFile(const CommandLine& command_line) {
  llvm::Expected<std::string> bytes = ReadFile(command_line.inputs.front());
  if (!bytes) return Fail(ExitStatus::kBadInput, bytes.takeError());
  return Fail(ExitStatus::kFault, "there is no pipeline to run");
}

}  // namespace weft
