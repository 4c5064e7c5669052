#include "pipeline/system/thread.h"

#include <cfenv>
#include <clocale>
#include <memory>
#include <utility>

#include "pipeline/system/windows/api.h"

namespace weft::system {
namespace {

using Work = std::function<void()>;

DWORD WINAPI Main(void* work) {
  _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::setlocale(LC_ALL, "C");
  // So that the C library reads the text of Lua's os.execute and io.popen as UTF-8.
  std::setlocale(LC_CTYPE, ".UTF8");
  std::fesetenv(FE_DFL_ENV);
  const std::unique_ptr<Work> owned(static_cast<Work*>(work));
  (*owned)();
  return 0;
}

}  // namespace

llvm::Expected<Thread> Thread::Start(Work work) {
  auto* const moved = new Work(std::move(work));
  const HANDLE thread =
      CreateThread(nullptr, kStackSize, Main, moved, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread != nullptr) return Thread(reinterpret_cast<uintptr_t>(thread));
  const std::string reason = LastErrorText();
  delete moved;
  return llvm::createStringError("cannot start a thread: " + reason);
}

void Thread::Join() {
  if (handle_ == 0) return;
  const auto thread = reinterpret_cast<HANDLE>(std::exchange(handle_, 0));
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

}  // namespace weft::system
