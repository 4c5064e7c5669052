// The released command is linked statically, since to load the C library takes a tenth of a small
// compilation. Such a program cannot load a device's driver. So it keeps only plain compilations,
// and hands the rest to a twin that is linked dynamically. Without the twin it does all that it
// can.

#include <unistd.h>

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/support/files.h"
#include "tools/weft/command.h"

namespace weft {
namespace {

constexpr llvm::StringLiteral kTwin = "weft-dynamic";

// Whether reading it now would take it from main(): it is a pipe, or may name one.
bool IsSpentByReading(llvm::StringRef response_file) {
  return response_file == "-" || !llvm::sys::fs::is_regular_file(response_file) ||
         llvm::expectedToOptional(ReadFile(response_file)).value_or("@").find('@') !=
             std::string::npos;
}

// With no subcommand and no script, either of which may use a device. Not if that is in doubt.
bool IsPlainCompilation(const std::vector<std::string>& given) {
  for (llvm::StringRef word : given) {
    if (word.consume_front("@") && IsSpentByReading(word)) return false;
  }
  const std::optional<Words> words = llvm::expectedToOptional(ExpandResponseFiles(given));
  if (!words || words->arguments.empty()) return false;
  const auto is_first = [&](const Command* command) {
    return command->name == words->arguments.front();
  };
  const auto names_script = [](llvm::StringRef word) {
    return word.starts_with("-") && word.ltrim('-').starts_with("pipeline");
  };
  return llvm::none_of(Commands(), is_first) && llvm::none_of(words->arguments, names_script);
}

void HandOver(char** argv) {
  llvm::SmallString<256> twin(llvm::sys::fs::getMainExecutable(argv[0], nullptr));
  if (twin.empty() || llvm::sys::path::filename(twin) == kTwin) return;
  llvm::sys::path::remove_filename(twin);
  llvm::sys::path::append(twin, kTwin);
  execv(twin.c_str(), argv);
}

}  // namespace
}  // namespace weft

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

int __real_main(int argc, char** argv);

int __wrap_main(int argc, char** argv) {
  if (!weft::IsPlainCompilation({argv + 1, argv + argc})) weft::HandOver(argv);
  return __real_main(argc, argv);
}

// The C library's own would load a second C library, of whatever version the system has.
void* __wrap_dlopen(const char* library, int /*flags*/) {
  llvm::errs() << "weft: note: " << library << " needs the program " << weft::kTwin
               << ", which is not beside this one or does not start\n";
  return nullptr;
}

// GCC starts a static program by sorting all its unwind tables, which the linker has sorted
// already.
void __wrap___register_frame_info() {}
void __wrap___deregister_frame_info() {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
