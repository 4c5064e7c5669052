// Any command line is either refused or records arguments that give the same arguments again.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "llvm/Support/Error.h"
#include "pipeline/flags/command_line.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const llvm::StringRef line(reinterpret_cast<const char*>(data), size);
  const auto words = llvm::expectedToOptional(weft::SplitArguments(line));
  if (!words) return 0;
  const auto parsed = llvm::expectedToOptional(weft::ParseCommandLine(*words));
  if (!parsed) return 0;
  const auto again = llvm::expectedToOptional(weft::ParseOptions(parsed->options.arguments));
  if (!again || again->arguments != parsed->options.arguments) std::abort();
  return 0;
}
