// Asks Linux to cache the command's code on huge pages. It is then mapped by a few faults instead
// of a hundred, in this process and in each later one, until the cache forgets the file. Otherwise
// that depends on how the file was written, and an unpacked archive has the smallest pages.

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" char __executable_start[], __init_array_start[], libSPIRV_Tools_shared_begin[],
    libSPIRV_Tools_shared_end[];
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

constexpr ptrdiff_t kHugePage = 2 << 20;
constexpr int kCollapse = 25;  // MADV_COLLAPSE, since Linux 6.1
// To ask takes milliseconds once, and each time where it fails for want of memory. A build that
// starts the command often enough to gain soon has a process that does.
constexpr int kOneIn = 7;

// The linker puts this after all other code, which so fills its last huge page.
[[gnu::used, gnu::retain, gnu::section(".end_of_code"), gnu::aligned(kHugePage)]] void EndOfCode() {
}

void Collapse(char* begin, const char* end) {
  madvise(begin, (end - begin) / kHugePage * kHugePage, kCollapse);
}

[[gnu::constructor]] void AskForHugeCode() {
  if (getpid() % kOneIn != 0) return;
  // The code and the constants come before that array.
  Collapse(__executable_start, __init_array_start);
  Collapse(libSPIRV_Tools_shared_begin, libSPIRV_Tools_shared_end);
}

}  // namespace
