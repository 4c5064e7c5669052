#include "pipeline/system/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "llvm/Support/Error.h"

namespace weft::system {

llvm::ErrorOr<FileIdentity> IdentifyFile(llvm::StringRef path) {
  struct stat status = {};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.str().c_str(), &status)) != 0) {
    return llvm::errnoAsErrorCode();
  }
  if (!S_ISREG(status.st_mode)) return std::make_error_code(std::errc::invalid_argument);
  constexpr uint64_t kNanoseconds = 1'000'000'000;
  return FileIdentity{.id = {status.st_dev, status.st_ino},
                      .change_time = status.st_ctim.tv_sec * kNanoseconds + status.st_ctim.tv_nsec};
}

std::error_code CheckReplaceable(llvm::StringRef /*path*/) { return {}; }

std::string FoldFileName(llvm::StringRef name) { return name.str(); }

std::string OrdinaryPath(llvm::StringRef path) { return path.str(); }

}  // namespace weft::system
