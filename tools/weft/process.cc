#include "tools/weft/process.h"

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/weft/command.h"
#include "tools/weft/stack_size.h"

#ifdef LLVM_ON_UNIX
#include <sys/resource.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace weft {
namespace {

// A short compilation spends much of its time on page faults, and one huge page replaces 512 of
// them. So this takes a large block, marks it, and gives back all from the first huge page on.
void PutHeapOnHugePages() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = 2 << 20;
  constexpr size_t kBlock = 30 << 20;
  // Keep big blocks in the heap, and keep the heap's pages once they are there.
  mallopt(M_MMAP_THRESHOLD, kBlock + kHugePage);
  mallopt(M_TRIM_THRESHOLD, 8 * kBlock);
  char* const block = static_cast<char*>(std::malloc(kBlock));
  if (block == nullptr) return;
  const size_t filler = kHugePage - reinterpret_cast<uintptr_t>(block) % kHugePage;
  madvise(block + filler, kBlock - kHugePage, MADV_HUGEPAGE);
  [[maybe_unused]] void* volatile kept = std::realloc(block, filler);
#endif
}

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
  PutHeapOnHugePages();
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

void ExitProcess(ExitStatus status) {
  llvm::outs().flush();
  const bool written = std::fflush(stdout) == 0 && !llvm::outs().has_error();
  if (!written && status == ExitStatus::kDone) {
    status = Fail(ExitStatus::kBadInput, "cannot write to standard output");
  }
  std::_Exit(static_cast<int>(status));
}

}  // namespace weft
