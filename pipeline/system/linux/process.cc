#include "pipeline/system/process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "pipeline/system/thread.h"

namespace weft::system {

std::vector<std::string> StartProcess(int argc, char** argv) {
  // Cheaper than moving to a new thread, which would also get a slower heap.
  if (rlimit stack; getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < kStackSize) {
    stack.rlim_cur = std::min<rlim_t>(kStackSize, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return {argv + 1, argv + argc};
}

void EndProcess(int status) { std::_Exit(status); }

std::optional<Streams> TakeStandardStreams() {
  constexpr int kFirstFree = STDERR_FILENO + 1;
  const Streams streams = {.in = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, kFirstFree), "r"),
                           .out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, kFirstFree), "w")};
  if (streams.in == nullptr || streams.out == nullptr ||
      std::freopen("/dev/null", "r", stdin) == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    return std::nullopt;
  }
  return streams;
}

std::vector<std::string> Environment() {
  std::vector<std::string> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) settings.emplace_back(*setting);
  return settings;
}

void SetEnvironment(llvm::StringRef name, llvm::StringRef value) {
  setenv(name.str().c_str(), value.str().c_str(), /*replace=*/1);
}

}  // namespace weft::system
