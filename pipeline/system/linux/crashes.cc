// The signals of a crash have weft's handlers only while some call of CatchCrash lasts.
//
// LLVM's CrashRecoveryContext does not serve: it keeps the process's handlers for good, and gives
// them up for good once a signal comes from a thread that it does not know.

#include "pipeline/system/crashes.h"

#include <pthread.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/system/linux/stack_reserve.h"

namespace weft::system {
namespace {

constexpr std::array kSignals = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

// Where a crash goes on, and what it was.
struct Landing {
  sigjmp_buf context;
  StackReserve* reserve = nullptr;
  int signal = 0;
  std::string reason;  // LLVM's, instead of a signal
};

// The innermost Landing of each thread. In a shared library the first use of a thread_local
// allocates, which a signal handler must not do on a thread that has just crashed in the host.
pthread_key_t landing_key;

Landing* InnermostLanding() { return static_cast<Landing*>(pthread_getspecific(landing_key)); }

// A host that installs a handler on top of weft's may pass signals down to it ever after. If weft
// then put the same function on top again, the two would call each other in a circle. So there are
// several functions, and each remembers what it replaced.
constexpr size_t kLayers = 8;

struct Layer {
  bool in_use = false;
  struct sigaction replaced = {};
};

std::mutex mutex;  // guards what follows, except against the handlers
size_t catching_threads = 0;
std::array<std::array<Layer, kLayers>, kSignals.size()> layers;

auto& LayersOf(int signal) { return layers[llvm::find(kSignals, signal) - kSignals.begin()]; }

// Does what the system would have done with `action` installed.
void PassOn(struct sigaction& action, int signal, siginfo_t* info, void* context) {
  const struct sigaction taken = action;
  const bool was_sent = info != nullptr && info->si_code <= 0;
  if (taken.sa_handler == SIG_IGN && was_sent) return;
  if (taken.sa_handler == SIG_IGN || taken.sa_handler == SIG_DFL) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  if ((taken.sa_flags & SA_RESETHAND) != 0) action.sa_handler = SIG_DFL;
  if ((taken.sa_flags & SA_SIGINFO) != 0) return taken.sa_sigaction(signal, info, context);
  taken.sa_handler(signal);
}

template <size_t kLayer>
void Handle(int signal, siginfo_t* info, void* context) {
  Landing* const landing = InnermostLanding();
  if (landing == nullptr) return PassOn(LayersOf(signal)[kLayer].replaced, signal, info, context);
  if (landing->reserve != nullptr && landing->reserve->Postpones(signal, info, context)) return;
  landing->signal = signal;
  siglongjmp(landing->context, 1);
}

constexpr auto kHandlers = []<size_t... kLayer>(std::index_sequence<kLayer...>) {
  return std::array{&Handle<kLayer>...};
}(std::make_index_sequence<kLayers>());

// Null if the signal's handler is not weft's. `action` gets whichever it is.
Layer* TopLayer(int signal, struct sigaction& action) {
  sigaction(signal, nullptr, &action);
  const auto* const found = llvm::find(kHandlers, action.sa_sigaction);
  return found == kHandlers.end() ? nullptr : &LayersOf(signal)[found - kHandlers.begin()];
}

void Claim(int signal) {
  struct sigaction action = {};
  if (TopLayer(signal, action) != nullptr) return;
  for (auto [layer, handler] : llvm::zip(LayersOf(signal), kHandlers)) {
    if (layer.in_use) continue;
    layer = {.in_use = true, .replaced = action};
    // With the host's mask and flags, under which its handler expects to run.
    action.sa_sigaction = handler;
    action.sa_flags = (action.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
    sigaction(signal, &action, nullptr);
    return;
  }
}

void GiveBack(int signal) {
  struct sigaction action = {};
  if (Layer* const layer = TopLayer(signal, action)) {
    sigaction(signal, &layer->replaced, nullptr);
    layer->in_use = false;
  }
}

// While one lives, this thread's crashes come to weft, even the overflow of its stack.
class Interception {
 public:
  Interception() {
    const stack_t stack = {.ss_sp = memory_->data(), .ss_flags = 0, .ss_size = memory_->size()};
    sigaltstack(&stack, &previous_stack_);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : kSignals) sigaddset(&signals, signal);
    pthread_sigmask(SIG_UNBLOCK, &signals, &previous_mask_);

    const std::scoped_lock lock(mutex);
    ++catching_threads;
    llvm::for_each(kSignals, Claim);
  }

  ~Interception() {
    pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
    sigaltstack(&previous_stack_, nullptr);
    const std::scoped_lock lock(mutex);
    if (--catching_threads == 0) llvm::for_each(kSignals, GiveBack);
  }

 private:
  using Memory = std::array<char, 1 << 16>;
  std::unique_ptr<Memory> memory_ = std::make_unique_for_overwrite<Memory>();
  stack_t previous_stack_ = {};
  sigset_t previous_mask_ = {};
};

void OnFatalError(void*, const char* reason, bool) {
  Landing* const landing = InnermostLanding();
  if (landing == nullptr) {
    llvm::errs() << "weft: LLVM gave up: " << reason << "\n";
    std::abort();
  }
  landing->reason = std::string("LLVM gave up: ") + reason;
  siglongjmp(landing->context, 1);
}

bool SetUp() {
  llvm::install_fatal_error_handler(OnFatalError);
  return pthread_key_create(&landing_key, nullptr) == 0;
}

// A function of its own, since a jump leaves the changed variables of its target undefined.
[[gnu::noinline]] bool Survives(Landing& landing, llvm::function_ref<void()> work) {
  if (sigsetjmp(landing.context, /*savemask=*/1) != 0) return false;
  pthread_setspecific(landing_key, &landing);
  work();
  return true;
}

}  // namespace

std::optional<std::string> CatchCrash(llvm::function_ref<void()> work) {
  static const bool kIsSetUp = SetUp();
  if (!kIsSetUp) return "the process has no room for one more thread-specific key";
  Landing* const outer = InnermostLanding();
  std::optional<Interception> interception;
  if (outer == nullptr) interception.emplace();

  Landing landing = {.reserve = StackReserve::OfThisThread()};
  const bool survived = Survives(landing, work);
  pthread_setspecific(landing_key, outer);
  if (survived) return std::nullopt;
  if (landing.reserve != nullptr && landing.reserve->Repay()) return strsignal(SIGSEGV);
  return landing.signal != 0 ? strsignal(landing.signal) : landing.reason;
}

}  // namespace weft::system
