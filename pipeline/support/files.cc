#include "pipeline/support/files.h"

#include <atomic>
#include <chrono>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/support/paths.h"
#include "pipeline/system/files.h"

namespace weft {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error FileError(llvm::StringRef verb, llvm::StringRef path, std::error_code code) {
  const bool is_held = kHasWindowsPaths && code == std::errc::device_or_resource_busy;
  return llvm::createStringError(
      code, "cannot " + verb + " '" + path +
                "': " + (is_held ? "another program has it open" : code.message()));
}

// A stream that is destroyed with an error pending would end the process.
std::error_code TakeError(llvm::raw_fd_ostream& stream) {
  const std::error_code code = stream.error();
  stream.clear_error();
  return code;
}

std::error_code WriteAndClose(int descriptor, llvm::StringRef contents) {
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  stream << contents;
  stream.close();
  return TakeError(stream);
}

std::error_code WriteInPlace(llvm::StringRef path, llvm::StringRef contents) {
  if (path == "-") {
    llvm::sys::ChangeStdoutToBinary();
    (llvm::outs() << contents).flush();
    return TakeError(llvm::outs());
  }
  int descriptor = -1;
  if (auto code = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting, fs::OF_Append)) {
    return code;
  }
  return WriteAndClose(descriptor, contents);
}

// A new file beside the one that it will replace. It is removed unless it was committed.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!temporary_.empty()) (void)fs::remove(temporary_);
  }

  // Does nothing if the path cannot be replaced, because it is a device or a pipe.
  std::error_code Prepare(llvm::StringRef path, llvm::StringRef contents) {
    if (IsStream(path)) return {};
    fs::file_status old;
    const bool exists = !fs::status(path, old);
    if (fs::is_directory(old)) return std::make_error_code(std::errc::is_a_directory);
    target_ = FollowLinks(path);

    int descriptor = -1;
    if (auto code = CreateTemporary(descriptor)) return code;
    if (exists) (void)fs::setPermissions(descriptor, old.permissions());
    return WriteAndClose(descriptor, contents);
  }

  bool prepared() const { return !temporary_.empty(); }

  // Gives a reader, such as an engine that reloads its shaders, a moment to close the old file.
  std::error_code AwaitTarget() {
    for (;; --pauses_left_) {
      const std::error_code code = system::CheckReplaceable(target_);
      if (code != std::errc::device_or_resource_busy || pauses_left_ == 0) return code;
      std::this_thread::sleep_for(kPause);
    }
  }

  std::error_code Commit() {
    while (const std::error_code code = fs::rename(temporary_, target_)) {
      // A reader may have come since the wait.
      if (!kHasWindowsPaths || retries_left_-- == 0) return code;
      if (auto obstacle = AwaitTarget()) return obstacle;
    }
    temporary_.clear();
    return {};
  }

 private:
  static constexpr std::chrono::milliseconds kPause{20};

  // Not createUniqueFile, which would take a `%` in the folder's name for a placeholder.
  std::error_code CreateTemporary(int& descriptor) {
    // No name serves twice, since Windows holds on to a removed one while anyone has it open.
    static std::atomic<unsigned> count = 0;
    while (true) {
      llvm::SmallString<128> name = llvm::sys::path::parent_path(target_);
      llvm::sys::path::append(name, ".weft-" + llvm::Twine(llvm::sys::Process::getProcessId()) +
                                        "-" + llvm::Twine(count++) + ".tmp");
      const std::error_code code = fs::openFileForWrite(name, descriptor, fs::CD_CreateNew);
      if (!code) temporary_ = name;
      if (code != std::errc::file_exists) return code;
    }
  }

  llvm::SmallString<128> target_;
  llvm::SmallString<128> temporary_;
  unsigned pauses_left_ = 100;
  unsigned retries_left_ = 2;
};

}  // namespace

llvm::Expected<std::string> ReadFile(llvm::StringRef path) {
  // Volatile, since a mapped file that an editor truncates would end the process.
  auto buffer = path == "-" ? llvm::MemoryBuffer::getSTDIN()
                            : llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                                          /*RequiresNullTerminator=*/true,
                                                          /*IsVolatile=*/true);
  if (!buffer) return FileError("read", path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Error WriteFile(llvm::StringRef path, llvm::StringRef contents) {
  return WriteFiles(OutputFile{path.str(), contents.str()});
}

llvm::Error WriteFiles(llvm::ArrayRef<OutputFile> files) {
  std::vector<Replacement> replacements(files.size());
  for (auto [file, replacement] : llvm::zip(files, replacements)) {
    if (auto code = replacement.Prepare(file.path, file.contents)) {
      return FileError("write", file.path, code);
    }
  }
  for (auto [file, replacement] : llvm::zip(files, replacements)) {
    if (!replacement.prepared()) continue;
    if (auto code = replacement.AwaitTarget()) return FileError("write", file.path, code);
  }
  for (auto [file, replacement] : llvm::zip(files, replacements)) {
    if (replacement.prepared()) continue;
    if (auto code = WriteInPlace(file.path, file.contents)) {
      return FileError("write", file.path, code);
    }
  }
  for (auto [file, replacement] : llvm::zip(files, replacements)) {
    if (!replacement.prepared()) continue;
    if (auto code = replacement.Commit()) return FileError("write", file.path, code);
  }
  return llvm::Error::success();
}

bool IsUnfinishedFile(llvm::StringRef path) {
  return llvm::sys::path::filename(path).starts_with(".weft-") && path.ends_with(".tmp");
}

}  // namespace weft
