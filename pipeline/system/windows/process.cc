#include "pipeline/system/process.h"

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "pipeline/system/files.h"
#include "pipeline/system/windows/api.h"

namespace weft::system {
namespace {

// A console shows colours only when asked to read their escape sequences.
void AllowColors(DWORD stream) {
  const HANDLE console = GetStdHandle(stream);
  if (DWORD mode = 0; GetConsoleMode(console, &mode)) {
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

// A second stream on the same file, which no child inherits.
std::FILE* Duplicate(std::FILE* stream, const char* mode) {
  const HANDLE self = GetCurrentProcess();
  const auto file = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  HANDLE copy = nullptr;
  if (!DuplicateHandle(self, file, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) return nullptr;
  return _fdopen(_open_osfhandle(reinterpret_cast<intptr_t>(copy), _O_BINARY | _O_NOINHERIT), mode);
}

// For the paths that subcommands take: `PATH`, `@PATH` and `--flag=PATH`. The value of any other
// flag may be no path, as in -DX=\\?\C:\x, and is left to those who know the flag.
std::string WithOrdinaryPath(llvm::StringRef argument) {
  const llvm::StringRef flag = argument.split(R"(\\?\)").first;
  if (flag == argument) return argument.str();
  if (!flag.empty() && flag != "@" && !flag.starts_with("--")) return argument.str();
  return flag.str() + OrdinaryPath(argument.substr(flag.size()));
}

}  // namespace

// The main thread's stack is as large as the linker was told; see tools/build/toolchain.bzl.
std::vector<std::string> StartProcess(int /*argc*/, char** /*argv*/) {
  // Nobody is there to answer a dialogue in a build.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);  // as on Linux, so that messages keep their order
  AllowColors(STD_OUTPUT_HANDLE);
  AllowColors(STD_ERROR_HANDLE);

  // main()'s arguments have been through the user's code page.
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeWindowsCommandLineFull(Narrow(GetCommandLineW()), saver, words);
  std::vector<std::string> arguments;
  for (size_t i = 1; i < words.size(); ++i) arguments.push_back(WithOrdinaryPath(words[i]));
  return arguments;
}

// _Exit alone would stop the other threads, and then run each DLL's last code, which may wait for
// a lock that one of them held.
void EndProcess(int status) {
  TerminateProcess(GetCurrentProcess(), status);
  std::_Exit(status);
}

std::optional<Streams> TakeStandardStreams() {
  const Streams streams = {.in = Duplicate(stdin, "rb"), .out = Duplicate(stdout, "wb")};
  if (streams.in == nullptr || streams.out == nullptr ||
      std::freopen("NUL", "rb", stdin) == nullptr || _dup2(_fileno(stderr), _fileno(stdout)) < 0) {
    return std::nullopt;
  }
  return streams;
}

std::vector<std::string> Environment() {
  std::vector<std::string> settings;
  wchar_t* const block = GetEnvironmentStringsW();
  for (std::wstring_view setting = block; !setting.empty(); setting = setting.end() + 1) {
    settings.push_back(Narrow(setting));
  }
  FreeEnvironmentStringsW(block);
  return settings;
}

// This sets both the C library's copy and the system's.
void SetEnvironment(llvm::StringRef name, llvm::StringRef value) {
  _wputenv_s(Widen(name).c_str(), Widen(value).c_str());
}

}  // namespace weft::system
