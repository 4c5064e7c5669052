#include "tools/weft/process.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/driver/stack_size.h"
#include "tools/weft/command.h"

#ifdef LLVM_ON_UNIX
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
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

void SetUpProcess() {
  LeaveRunfiles();
#ifdef LLVM_ON_UNIX
  // Cheaper than moving to a new thread, which would also get a slower heap.
  if (rlimit stack; getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < kStackSize) {
    stack.rlim_cur = std::min<rlim_t>(kStackSize, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

std::optional<Streams> TakeStandardStreams() {
#ifdef LLVM_ON_UNIX
  constexpr int kFirstFree = STDERR_FILENO + 1;
  const Streams streams = {.in = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, kFirstFree), "r"),
                           .out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, kFirstFree), "w")};
  if (streams.in == nullptr || streams.out == nullptr ||
      std::freopen("/dev/null", "r", stdin) == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    return std::nullopt;
  }
  return streams;
#else
  return Streams{stdin, stdout};
#endif
}

void ExitProcess(ExitStatus status) {
  llvm::outs().flush();
  const bool written = std::fflush(stdout) == 0 && !llvm::outs().has_error();
  if (!written && status == ExitStatus::kDone) {
    status = Fail(ExitStatus::kBadInput, "cannot write to standard output");
  }
  std::_Exit(static_cast<int>(status));
}

}  // namespace weft
