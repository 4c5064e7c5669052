// Threads that are fit to compile on.

#ifndef PIPELINE_SYSTEM_THREAD_H_
#define PIPELINE_SYSTEM_THREAD_H_

#include <cstdint>
#include <functional>
#include <utility>

#include "llvm/Support/Error.h"

namespace weft::system {

// The stack of each thread that compiles. Only the part that is used takes memory.
inline constexpr unsigned kStackSize = 64 << 20;

// It has that stack, the "C" locale and the default rules for floats, whatever its maker has.
class Thread {
 public:
  static llvm::Expected<Thread> Start(std::function<void()> work);

  Thread(Thread&& other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
  ~Thread() { Join(); }

  // Waits for the work to end.
  void Join();

 private:
  explicit Thread(uintptr_t handle) : handle_(handle) {}

  uintptr_t handle_;  // 0 once joined
};

}  // namespace weft::system

#endif  // PIPELINE_SYSTEM_THREAD_H_
