// Structured exception handling belongs to a frame, so the host's handlers stay as they are.

#include "pipeline/system/crashes.h"

#include <malloc.h>

#include <optional>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "pipeline/system/windows/api.h"

#undef __try  // the C++ library's macro hides the keyword

namespace weft::system {
namespace {

// weft's own exception, whose argument is the text of its reason. Bit 29 marks a program's codes.
constexpr DWORD kGaveUp = 0xE0776566;
// For the filter and the unwinder, once the stack has overflowed.
constexpr ULONG kStackForHandlers = 64 << 10;

struct Crash {
  DWORD code = 0;
  std::string reason;
};

[[noreturn]] void GiveUp(const std::string& reason) {
  const auto argument = reinterpret_cast<ULONG_PTR>(&reason);
  RaiseException(kGaveUp, EXCEPTION_NONCONTINUABLE, 1, &argument);
  __builtin_unreachable();
}

void OnFatalError(void*, const char* reason, bool) {
  GiveUp(std::string("LLVM gave up: ") + reason);
}

int Filter(const EXCEPTION_RECORD& exception, Crash& crash) {
  crash.code = exception.ExceptionCode;
  if (crash.code == kGaveUp) {
    crash.reason = *reinterpret_cast<const std::string*>(exception.ExceptionInformation[0]);
  }
  // These only tell a debugger something.
  const bool is_message =
      crash.code == DBG_PRINTEXCEPTION_C || crash.code == DBG_PRINTEXCEPTION_WIDE_C;
  return is_message ? EXCEPTION_CONTINUE_SEARCH : EXCEPTION_EXECUTE_HANDLER;
}

// Clang guards only the calls in a __try, and not what it inlines there.
[[gnu::noinline]] void Call(llvm::function_ref<void()> work) { work(); }

bool Survives(llvm::function_ref<void()> work, Crash& crash) {
  __try {
    Call(work);
    return true;
  } __except (Filter(*GetExceptionInformation()->ExceptionRecord, crash)) {
    return false;
  }
}

void KeepRoomOnStack() {
  ULONG room = kStackForHandlers;  // becomes what it was before
  // Wine has the guard page at the very end of the stack, and keeps no room until it is set anew.
  if (SetThreadStackGuarantee(&room) && room < kStackForHandlers) _resetstkoflw();
}

std::string NameOf(const Crash& crash) {
  switch (crash.code) {
    case kGaveUp:
      return crash.reason;
    case EXCEPTION_ACCESS_VIOLATION:
      return "Access violation";
    case EXCEPTION_STACK_OVERFLOW:
      return "Stack overflow";
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
      return "Division by zero";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
      return "Illegal instruction";
    default:
      return "Exception 0x" + llvm::utohexstr(crash.code);
  }
}

}  // namespace

// The linker sends weft's calls of abort() here. The C library's would end the host's process.
extern "C" [[noreturn]] void __wrap_abort() { GiveUp("Aborted"); }

std::optional<std::string> CatchCrash(llvm::function_ref<void()> work) {
  [[maybe_unused]] static const bool kIsSetUp =
      (llvm::install_fatal_error_handler(OnFatalError), true);
  KeepRoomOnStack();
  Crash crash;
  if (Survives(work, crash)) return std::nullopt;
  // The overflow used up the stack's guard page.
  if (crash.code == EXCEPTION_STACK_OVERFLOW) _resetstkoflw();
  return NameOf(crash);
}

}  // namespace weft::system
