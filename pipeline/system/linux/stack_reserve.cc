#include "pipeline/system/linux/stack_reserve.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>
#include <utility>

namespace weft::system {

// The linker's bounds of the program or library that this code is in.
[[gnu::visibility("hidden")]] extern const char kImageStart[] asm("__ehdr_start");
[[gnu::visibility("hidden")]] extern const char kImageEnd[] asm("_end");

namespace {

constexpr greg_t kSingleStepFlag = 0x100;  // x86-64's

thread_local StackReserve* reserve_of_thread = nullptr;

bool IsWithin(uintptr_t address, const char* start, const char* end) {
  return address >= reinterpret_cast<uintptr_t>(start) &&
         address < reinterpret_cast<uintptr_t>(end);
}

}  // namespace

StackReserve* StackReserve::OfThisThread() { return reserve_of_thread; }

StackReserve::StackReserve() {
  reserve_of_thread = this;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* bottom = nullptr;
  size_t stack_size = 0;
  size_t guard_size = 0;
  pthread_attr_getstack(&attributes, &bottom, &stack_size);
  pthread_attr_getguardsize(&attributes, &guard_size);
  pthread_attr_destroy(&attributes);
  if (guard_size >= kGuardSize) start_ = static_cast<char*>(bottom) - kSize;
}

bool StackReserve::Postpones(int signal, const siginfo_t* info, void* context) {
  if (start_ == nullptr || info == nullptr || context == nullptr) return false;
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  if (IsWithin(registers[REG_RIP], kImageStart, kImageEnd)) return false;
  if (is_lent_) return signal == SIGTRAP && ++steps_ < kMaxSteps;

  const bool is_overflow = signal == SIGSEGV && IsWithin(reinterpret_cast<uintptr_t>(info->si_addr),
                                                         start_, start_ + kSize);
  is_lent_ = is_overflow && mprotect(start_, kSize, PROT_READ | PROT_WRITE) == 0;
  if (is_lent_) registers[REG_EFL] |= kSingleStepFlag;
  return is_lent_;
}

bool StackReserve::Repay() {
  if (is_lent_) mprotect(start_, kSize, PROT_NONE);
  steps_ = 0;
  return std::exchange(is_lent_, false);
}

}  // namespace weft::system
