// What follows from the outputs that a command line names; see command_line.h.

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/flags/command_line.h"

namespace weft {
namespace {

std::vector<llvm::StringRef> AllPaths(const Outputs& outputs) {
  return {outputs.binary,     outputs.assembly, outputs.header,      outputs.diagnostics,
          outputs.reflection, outputs.depfile,  outputs.preprocessed};
}

}  // namespace

std::vector<llvm::StringRef> OutputPaths(const CommandLine& command_line) {
  std::vector<llvm::StringRef> paths = AllPaths(command_line.outputs);
  paths.emplace_back(command_line.run.report);
  paths.emplace_back(command_line.run.time_trace);
  llvm::erase_if(paths, [](llvm::StringRef path) { return path.empty() || path == "-"; });
  return paths;
}

bool NamesStandardOutput(const Outputs& outputs) {
  return llvm::is_contained(AllPaths(outputs), "-");
}

bool NamesNoResult(const Outputs& outputs) {
  return outputs.binary.empty() && outputs.assembly.empty() && outputs.header.empty() &&
         outputs.reflection.empty();
}

bool NeedsOnlyPreprocessor(const Outputs& outputs) {
  return !outputs.preprocessed.empty() || (!outputs.depfile.empty() && NamesNoResult(outputs));
}

}  // namespace weft
