#include "pipeline/system/thread.h"

#include <pthread.h>

#include <cfenv>
#include <clocale>
#include <memory>
#include <system_error>
#include <utility>

#include "pipeline/system/linux/stack_reserve.h"

namespace weft::system {
namespace {

using Work = std::function<void()>;

void* Main(void* work) {
  static locale_t const kPlainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  uselocale(kPlainLocale);
  std::fesetenv(FE_DFL_ENV);
  StackReserve reserve;  // NOLINT(misc-const-correctness): the signal handler changes it.
  const std::unique_ptr<Work> owned(static_cast<Work*>(work));
  (*owned)();
  return nullptr;
}

}  // namespace

llvm::Expected<Thread> Thread::Start(Work work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_attr_setguardsize(&attributes, StackReserve::kGuardSize);
  auto* const moved = new Work(std::move(work));
  pthread_t thread = 0;
  const int error = pthread_create(&thread, &attributes, Main, moved);
  pthread_attr_destroy(&attributes);
  if (error == 0) return Thread(thread);
  delete moved;
  return llvm::createStringError("cannot start a thread: " +
                                 std::generic_category().message(error));
}

void Thread::Join() {
  if (handle_ != 0) pthread_join(std::exchange(handle_, 0), nullptr);
}

}  // namespace weft::system
