// Any list is either refused or gives jobs with one input each.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "llvm/Support/Error.h"
#include "tools/batch/list.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  if (text.find('@') != std::string::npos) return -1;  // It would read a file.
  const auto jobs = llvm::expectedToOptional(weft::batch::ParseList("list", text, {}, 64));
  if (!jobs) return 0;
  for (const weft::batch::Job& job : *jobs) {
    if (job.command_line.inputs.size() != 1) std::abort();
  }
  return 0;
}
