#include "tools/weft/process.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/weft/command.h"
#include "tools/weft/stack_size.h"

#ifdef LLVM_ON_UNIX
#include <sys/resource.h>
#endif

namespace weft {

void SetUpProcess() {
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

void ExitProcess(ExitStatus status) {
  llvm::outs().flush();
  const bool written = std::fflush(stdout) == 0 && !llvm::outs().has_error();
  if (!written && status == ExitStatus::kDone) {
    status = Fail(ExitStatus::kBadInput, "cannot write to standard output");
  }
  std::_Exit(static_cast<int>(status));
}

}  // namespace weft
