#include "tools/driver/guest.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "llvm/Support/Process.h"
#include "pipeline/system/crashes.h"
#include "pipeline/system/thread.h"

namespace weft::driver {
namespace {

// A thread that works, and sends the waiting host on errands. Only one of the two runs at a time.
class Visit {
 public:
  using Work = llvm::function_ref<void()>;

  // On the host's thread. Gives what went wrong.
  std::optional<std::string> Run(Work work) {
    std::optional<std::string> crash;
    llvm::Expected<system::Thread> thread = system::Thread::Start([&] {
      crash = system::CatchCrash(work);
      const std::scoped_lock lock(mutex_);
      is_over_ = true;
      turn_.notify_one();
    });
    if (!thread) return "weft " + llvm::toString(thread.takeError());
    std::unique_lock lock(mutex_);
    while (true) {
      turn_.wait(lock, [&] { return errand_ || is_over_; });
      if (is_over_) break;
      std::exchange(errand_, nullptr)();
      turn_.notify_one();
    }
    lock.unlock();
    thread->Join();
    return crash ? "weft crashed: " + *crash : crash;
  }

  // On the working thread.
  void AskHost(Work errand) {
    std::unique_lock lock(mutex_);
    errand_ = errand;
    turn_.notify_one();
    turn_.wait(lock, [&] { return !errand_; });
  }

 private:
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
