#include "tools/driver/guest.h"

#include <pthread.h>

#include <cfenv>
#include <clocale>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "llvm/Support/Process.h"
#include "pipeline/debug/crashes.h"
#include "tools/driver/stack_size.h"

namespace weft::driver {
namespace {

// A thread that works, and sends the waiting host on errands. Only one of the two runs at a time.
class Visit {
 public:
  using Work = llvm::function_ref<void()>;

  // On the host's thread. Gives what went wrong.
  std::optional<std::string> Run(Work work) {
    work_ = work;
    pthread_t thread;
    if (const int error = Start(thread)) {
      return "weft cannot start a thread: " + std::generic_category().message(error);
    }
    std::unique_lock lock(mutex_);
    while (true) {
      turn_.wait(lock, [&] { return errand_ || is_over_; });
      if (is_over_) break;
      std::exchange(errand_, nullptr)();
      turn_.notify_one();
    }
    lock.unlock();
    pthread_join(thread, nullptr);
    return crash_ ? "weft crashed: " + *crash_ : crash_;
  }

  // On the working thread.
  void AskHost(Work errand) {
    std::unique_lock lock(mutex_);
    errand_ = errand;
    turn_.notify_one();
    turn_.wait(lock, [&] { return !errand_; });
  }

 private:
  int Start(pthread_t& thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackSize);
    pthread_attr_setguardsize(&attributes, StackReserve::kGuardSize);
    const int error = pthread_create(&thread, &attributes, Main, this);
    pthread_attr_destroy(&attributes);
    return error;
  }

  static void* Main(void* self) {
    static locale_t const kPlainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
    uselocale(kPlainLocale);
    std::fesetenv(FE_DFL_ENV);

    Visit& visit = *static_cast<Visit*>(self);
    StackReserve reserve;
    visit.crash_ = CatchCrash(visit.work_, &reserve);
    const std::scoped_lock lock(visit.mutex_);
    visit.is_over_ = true;
    visit.turn_.notify_one();
    return nullptr;
  }

  Work work_;
  std::optional<std::string> crash_;

  std::mutex mutex_;  // guards what follows
  std::condition_variable turn_;
  Work errand_;
  bool is_over_ = false;
};

}  // namespace

Compilation CompileAsGuest(CommandLine command_line, Host host, Session* session) {
  command_line.diagnostics.color = command_line.diagnostics.color.value_or(false);
  RunOptions& run = command_line.run;
  run.catch_faults = true;
  if (!run.reproducers) {
    run.reproducers = llvm::sys::Process::GetEnv("WEFT_REPRODUCERS").value_or("");
  }

  Visit visit;
  const FileReader read_file = std::exchange(host.read_file, nullptr);
  if (read_file) {
    host.read_file = [&](llvm::StringRef path) {
      std::optional<std::string> bytes;
      visit.AskHost([&] { bytes = read_file(path); });
      return bytes;
    };
  }
  Compilation result;
  const std::optional<std::string> failure = visit.Run([&] {
    result = session != nullptr ? session->CompileAfresh(command_line, std::move(host))
                                : Compile(command_line, std::move(host));
  });
  return failure ? Failure(ExitStatus::kFault, *failure, command_line.diagnostics) : result;
}

llvm::Expected<std::string> MakeTextAsGuest(
    llvm::function_ref<llvm::Expected<std::string>()> make) {
  std::optional<llvm::Expected<std::string>> text;
  const std::optional<std::string> failure = Visit().Run([&] { text.emplace(make()); });
  if (text) return std::move(*text);
  return llvm::createStringError(failure.value_or(""));
}

}  // namespace weft::driver
