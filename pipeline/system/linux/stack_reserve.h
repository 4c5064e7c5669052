// Lets a call into the C library finish when the stack overflows inside it.
//
// Where a recursion allocates, its deepest frames are malloc's, so that is where the stack ends.
// Leaving from there would leave malloc's lock held, and the whole process would soon wait for it.
// So the thread borrows a part of its stack's guard, and goes on one instruction at a time until it
// is back in weft's own code.

#ifndef PIPELINE_SYSTEM_LINUX_STACK_RESERVE_H_
#define PIPELINE_SYSTEM_LINUX_STACK_RESERVE_H_

#include <csignal>
#include <cstddef>

namespace weft::system {

class StackReserve {
 public:
  // The guard that a thread must be made with. It is also wider than any frame, so that an overflow
  // cannot step over it.
  static constexpr size_t kGuardSize = 1 << 20;

  // For the calling thread, until it ends. Without such a guard, it postpones nothing.
  StackReserve();

  // Null if it has none.
  static StackReserve* OfThisThread();

  // For a signal handler: whether it should return, and let the thread go on for now.
  bool Postpones(int signal, const siginfo_t* info, void* context);

  // After the thread has left the deep frames. Gives whether the reserve was in use.
  bool Repay();

 private:
  static constexpr size_t kSize = kGuardSize / 4;
  // Far more than any call of malloc takes.
  static constexpr unsigned kMaxSteps = 1 << 20;

  char* start_ = nullptr;
  bool is_lent_ = false;
  unsigned steps_ = 0;
};

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_LINUX_STACK_RESERVE_H_
