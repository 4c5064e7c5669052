#include "tools/weft/process.h"

#include <cstdio>
#include <cstdlib>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/system/process.h"
#include "tools/weft/command.h"

#if __has_feature(address_sanitizer)
// For when the command starts without the options of .bazelrc, as Bazel's worker does.
extern "C" const char* __asan_default_options() { return "allow_user_poisoning=0:detect_leaks=0"; }
#endif

namespace weft {
namespace {

// `bazel run` starts a program among its runfiles, but the user's paths start where the user
// stands. A script that Bazel ran passes the variable on too, and may have chosen its own folder.
void LeaveRunfiles() {
  const char* const folder = std::getenv("BUILD_WORKING_DIRECTORY");
  llvm::SmallString<256> current;
  if (folder == nullptr || llvm::sys::fs::current_path(current)) return;
  if (!llvm::sys::path::parent_path(current).ends_with(".runfiles")) return;
  if (const std::error_code error = llvm::sys::fs::set_current_path(folder)) {
    ExitProcess(Fail(ExitStatus::kBadUsage,
                     "cannot enter '" + std::string(folder) + "': " + error.message()));
  }
}

}  // namespace

std::vector<std::string> SetUpProcess(int argc, char** argv) {
  std::vector<std::string> arguments = system::StartProcess(argc, argv);
  LeaveRunfiles();
  return arguments;
}

void ExitProcess(ExitStatus status) {
  llvm::outs().flush();
  const bool written = std::fflush(stdout) == 0 && !llvm::outs().has_error();
  if (!written && status == ExitStatus::kDone) {
    status = Fail(ExitStatus::kBadInput, "cannot write to standard output");
  }
  system::EndProcess(static_cast<int>(status));
}

}  // namespace weft
