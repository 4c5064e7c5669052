// Asks Linux to cache the command's busiest code on huge pages. It is then mapped by a few faults
// instead of a hundred, in this process and in each later one, until the cache forgets the file.
// Otherwise that depends on how the file was written, and an unpacked archive has the smallest
// pages.

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" char __executable_start[], libSPIRV_Tools_shared_begin[], libSPIRV_Tools_shared_end[];
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

constexpr int kCollapse = 25;  // MADV_COLLAPSE, since Linux 6.1
// The constants, and after them the functions that order.py has put first.
constexpr size_t kBusyBytes = 8 << 20;
// To ask takes milliseconds once, and each time where it fails for want of memory. A build that
// starts the command often enough to gain soon has a process that does.
constexpr int kOneIn = 7;

[[gnu::constructor]] void AskForHugeCode() {
  if (getpid() % kOneIn != 0) return;
  madvise(__executable_start, kBusyBytes, kCollapse);
  madvise(libSPIRV_Tools_shared_begin, libSPIRV_Tools_shared_end - libSPIRV_Tools_shared_begin,
          kCollapse);
}

}  // namespace
