// Asks Linux to cache the command's code and constants on huge pages. They are then mapped by a few
// faults instead of a hundred, in this process and in each later one, until the cache forgets the
// file. What is not cached yet is read as huge pages. What is, as after unpacking an archive, has
// to be collapsed into them, which only some kernels can do.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming): the linker scripts' names.
extern "C" char code_begin[], code_end[], libSPIRV_Tools_shared_begin[],
    libSPIRV_Tools_shared_end[];
// NOLINTEND(readability-identifier-naming)

// The program's entry point, since the C library's own would read small pages of the code first.
extern "C" [[gnu::naked, gnu::section(".before_code")]] void AdviseAndStart() {
  asm(R"(
    mov %%rdx, %%r8  # _start's argument
    lea code_begin(%%rip), %%rdi
    lea code_end(%%rip), %%rsi
    sub %%rdi, %%rsi
    mov %[advice], %%edx
    mov %[call], %%eax
    syscall
    mov %%r8, %%rdx
    jmp _start
  )" ::[call] "i"(SYS_madvise),
      [advice] "i"(MADV_HUGEPAGE));
}

namespace {

constexpr int kCollapse = 25;  // MADV_COLLAPSE, since Linux 6.1
// To collapse takes milliseconds once, and each time where it fails for want of memory. A build
// that starts the command often enough to gain soon has a process that does.
constexpr int kOneIn = 7;

void AdviseValidator(int advice) {
  madvise(libSPIRV_Tools_shared_begin, libSPIRV_Tools_shared_end - libSPIRV_Tools_shared_begin,
          advice);
}

// Before the validator's own initializers.
[[gnu::constructor(102)]] void AskForHugeCode() {
  AdviseValidator(MADV_HUGEPAGE);
  if (getpid() % kOneIn != 0) return;
  madvise(code_begin, code_end - code_begin, kCollapse);
  AdviseValidator(kCollapse);
}

}  // namespace
