#include "tools/driver/cache_folder.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "pipeline/support/files.h"
#include "pipeline/system/files.h"
#include "spirv-tools/libspirv.h"

namespace weft::driver {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr uint64_t kUsualMaxBytes = uint64_t{1} << 30;
constexpr uint64_t kBlockBytes = 4096;
constexpr size_t kFolderDigits = 2;
constexpr size_t kFileDigits = 30;

llvm::StringRef BytesOf(const Memo::Key& key) {
  return {reinterpret_cast<const char*>(&key), sizeof(key)};
}

// It covers the key too, in case files were mixed up.
Memo::Key Checksum(Memo::Key key, llvm::StringRef bytes) {
  return Memo::KeyOf(Memo::KeyOf(bytes), {key.first, key.second});
}

std::optional<uint64_t> ParseSize(llvm::StringRef text) {
  uint32_t count = 0;
  if (text.consumeInteger(10, count) || count == 0 || text.size() != 1) return std::nullopt;
  const size_t unit = llvm::StringRef("KMG").find_insensitive(text[0]);
  if (unit == llvm::StringRef::npos) return std::nullopt;
  return uint64_t{count} << 10 * (unit + 1);
}

std::string FlagOrVariable(const std::optional<std::string>& flag, llvm::StringRef variable) {
  return flag ? *flag : llvm::sys::Process::GetEnv(variable).value_or("");
}

bool HasDigits(llvm::StringRef file, size_t count) {
  const llvm::StringRef name = path::filename(file);
  return name.size() == count && llvm::all_of(name, llvm::isHexDigit);
}

template <typename Visit>
void ForEachIn(const std::string& folder, Visit visit) {
  std::error_code error;
  for (fs::directory_iterator file(folder, error, /*follow_symlinks=*/false), end;
       !error && file != end; file.increment(error)) {
    visit(file->path());
  }
}

}  // namespace

llvm::Expected<std::unique_ptr<CacheFolder>> CacheFolder::Open(const CacheOptions& options) {
  std::string folder = FlagOrVariable(options.folder, "WEFT_CACHE");
  if (folder.empty()) return nullptr;
  const std::string size = FlagOrVariable(options.size, "WEFT_CACHE_SIZE");
  const std::optional<uint64_t> max_bytes = size.empty() ? kUsualMaxBytes : ParseSize(size);
  if (!max_bytes) {
    return llvm::createStringError(llvm::Twine(options.size ? "--cache-size" : "WEFT_CACHE_SIZE") +
                                   " is '" + size + "', not a size such as 500M or 2G");
  }
  auto cache = std::make_unique<CacheFolder>(std::move(folder), *max_bytes, Memo::Key());
  if (llvm::Error error = cache->IdentifyBuild()) return error;
  return cache;
}

// A build is known by its bytes. To read them takes longer than a compilation, so their digest is
// an entry too, under what the file system says of the program.
llvm::Error CacheFolder::IdentifyBuild() {
  const std::string program = fs::getMainExecutable("weft", reinterpret_cast<void*>(&ParseSize));
  fs::file_status status;
  if (const std::error_code error = fs::status(program, status)) {
    return llvm::createFileError(program, error);
  }
  const llvm::ErrorOr<system::FileIdentity> identity = system::IdentifyFile(program);
  if (!identity) return llvm::createFileError(program, identity.getError());
  const Memo::Key stamp = Memo::KeyOf(
      Memo::KeyOf(program),
      {identity->id.getDevice(), identity->id.getFile(), identity->change_time, status.getSize(),
       static_cast<uint64_t>(status.getLastModificationTime().time_since_epoch().count())});
  Memo::Key digest;
  if (const Memo::Entry known = Find(stamp)) {
    digest = *reinterpret_cast<const Memo::Key*>(known->data());
  } else if (const auto bytes = llvm::MemoryBuffer::getFile(program, /*IsText=*/false,
                                                            /*RequiresNullTerminator=*/false)) {
    digest = Memo::KeyOf((*bytes)->getBuffer());
    Store(stamp, BytesOf(digest));
  } else {
    return llvm::createFileError(program, bytes.getError());
  }
  build_ = Memo::KeyOf(digest, Memo::KeyOf(spvSoftwareVersionString()).first);
  return llvm::Error::success();
}

std::string CacheFolder::PathOf(Memo::Key key) const {
  const std::string name =
      llvm::toHex(BytesOf(Memo::KeyOf(build_, {key.first, key.second})), /*LowerCase=*/true);
  llvm::SmallString<128> file(path_);
  path::append(file, name.substr(0, kFolderDigits), name.substr(kFolderDigits));
  return file.str().str();
}

Memo::Entry CacheFolder::Find(Memo::Key key) {
  // Volatile, since a mapped file that someone cuts short would end the process.
  auto file = llvm::MemoryBuffer::getFile(PathOf(key), /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!file || (*file)->getBufferSize() < sizeof(Memo::Key)) return nullptr;
  const llvm::StringRef whole = (*file)->getBuffer();
  const llvm::StringRef bytes = whole.drop_back(sizeof(Memo::Key));
  if (!whole.ends_with(BytesOf(Checksum(key, bytes)))) return nullptr;
  const auto owner =
      std::make_shared<std::pair<std::unique_ptr<llvm::MemoryBuffer>, llvm::StringRef>>(
          std::move(*file), bytes);
  return {owner, &owner->second};
}

void CacheFolder::Store(Memo::Key key, llvm::StringRef bytes) {
  const uint64_t size = llvm::alignTo(bytes.size() + sizeof(Memo::Key), kBlockBytes);
  if (size > max_bytes_ / 2) return;
  const std::string file = PathOf(key);
  const Memo::Key checksum = Checksum(key, bytes);
  (void)fs::create_directories(path::parent_path(file));
  if (llvm::Error error = WriteFile(file, (bytes + BytesOf(checksum)).str())) {
    const std::string problem = llvm::toString(std::move(error));
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(has_failed_, true)) warning_ = "the cache is not being filled: " + problem;
    return;
  }
  // Processes share no count, so the checksum draws lots: about once for each 64th of the limit.
  if (checksum.first % (max_bytes_ / 64) < size) Trim();
}

std::string CacheFolder::TakeWarning() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warning_, "");
}

// Removes the entries that were used longest ago, until an eighth is free, and what killed writers
// have left. It leaves any other file alone.
void CacheFolder::Trim() const {
  struct File {
    std::string path;
    llvm::sys::TimePoint<> last_use;
    uint64_t size;
  };
  std::vector<File> files;
  const auto long_ago = std::chrono::system_clock::now() - std::chrono::hours(1);
  const auto add = [&](const std::string& file) {
    fs::file_status status;
    if (fs::status(file, status, /*follow=*/false) || !fs::is_regular_file(status)) return;
    const auto last_use = std::max(status.getLastAccessedTime(), status.getLastModificationTime());
    if (HasDigits(file, kFileDigits)) {
      files.push_back({file, last_use, llvm::alignTo(status.getSize(), kBlockBytes)});
    } else if (IsUnfinishedFile(file) && status.getLastModificationTime() < long_ago) {
      (void)fs::remove(file);
    }
  };
  ForEachIn(path_, [&](const std::string& folder) {
    if (HasDigits(folder, kFolderDigits)) ForEachIn(folder, add);
  });
  std::ranges::sort(files, std::greater(), &File::last_use);
  uint64_t total = 0;
  for (const File& file : files) {
    if ((total += file.size) > max_bytes_ - max_bytes_ / 8) (void)fs::remove(file.path);
  }
}

}  // namespace weft::driver
