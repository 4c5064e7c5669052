#include "passes/parse_hlsl/lex/include_files.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "passes/parse_hlsl/lex/standard_headers.h"
#include "pipeline/support/files.h"
#include "pipeline/support/source_text.h"
#include "pipeline/system/files.h"

namespace weft::hlsl {
namespace {

namespace fs = llvm::sys::fs;

llvm::vfs::Status MakeStatus(llvm::StringRef path, fs::UniqueID id, size_t size,
                             fs::file_type type) {
  return {path, id, {}, 0, 0, size, type, fs::all_read};
}

class OpenFile : public llvm::vfs::File {
 public:
  OpenFile(llvm::vfs::Status status, llvm::StringRef text)
      : status_(std::move(status)), text_(text) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine&, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName());
  }
  std::error_code close() override { return {}; }

 private:
  llvm::vfs::Status status_;
  llvm::StringRef text_;
};

std::optional<std::string> ReadDisk(const std::string& path) {
  // Devices and pipes may never end.
  if (!fs::is_regular_file(path)) return std::nullopt;
  return llvm::expectedToOptional(ReadFile(path));
}

std::string Portable(llvm::StringRef path) {
  std::string portable = llvm::sys::path::remove_leading_dotslash(path).str();
  std::ranges::replace(portable, '\\', '/');
  return portable;
}

llvm::SmallVector<llvm::StringRef> Parts(llvm::StringRef path) {
  return {llvm::sys::path::begin(path), llvm::sys::path::end(path)};
}

// How many parts of `path` stay as the command line has them, since no #include is to blame for
// their letter case: those of the input's folder, and of an -I folder with a drive or a server.
size_t CountGivenParts(llvm::ArrayRef<llvm::StringRef> path, const Unit& unit) {
  const auto shared = [&](llvm::StringRef given) -> size_t {
    const std::string portable = Portable(given);
    return std::ranges::mismatch(path, Parts(portable)).in1 - path.begin();
  };
  size_t count = shared(unit.files.front().path);
  for (const std::string& folder : unit.options.include_directories) {
    if (llvm::sys::path::has_root_name(folder)) count = std::max(count, shared(folder));
  }
  return count;
}

// `path` in the letter case that it has on disk, if that is another.
std::optional<std::string> Respell(llvm::StringRef path, const Unit& unit, CaseMatcher& matcher) {
  const std::string match = matcher.Find(path).path;
  const auto written = Parts(path);
  const auto on_disk = Parts(match);
  if (on_disk.size() != written.size()) return std::nullopt;
  const size_t given = CountGivenParts(written, unit);
  std::string result = path.str();
  for (size_t i = written.size(); i-- > given;) {
    if (written[i] == on_disk[i] || FoldCase(written[i]) != FoldCase(on_disk[i])) continue;
    result.replace(written[i].data() - path.data(), written[i].size(), on_disk[i]);
  }
  if (result == path) return std::nullopt;
  return result;
}

// Where the headers that are part of weft, such as <vk/spirv.h>, seem to be.
constexpr std::string_view kBuiltInFolder = "<weft>/";

// Their sources end in .hlsli, so that no tool takes them for C++.
std::optional<std::string> ReadBuiltIn(llvm::StringRef path) {
  // Those outside vk/ have no extension, like the headers of C++.
  path = path.substr(kBuiltInFolder.size());
  const std::string name = (path + (path.contains('/') ? "lsli" : ".hlsli")).str();
  for (const EmbeddedFile& header : StandardHeaders()) {
    if (header.name == name) return std::string(header.contents);
  }
  return std::nullopt;
}

}  // namespace

IncludeFiles::IncludeFiles(const Unit& unit, bool ignore_case)
    : unit_(unit), ignore_case_(ignore_case) {
  const SourceFile& input = unit.files.front();
  by_path_[input.path] = &entries_.emplace_back(input, Identify(input.path));
}

// Two paths to one file get one identity, which `#pragma once` goes by.
fs::UniqueID IncludeFiles::Identify(llvm::StringRef path) {
  if (const auto identity = system::IdentifyFile(path)) return identity->id;
  llvm::SmallString<128> normal = path;
  llvm::sys::path::remove_dots(normal, /*remove_dot_dot=*/true);
  return {0, numbers_.try_emplace(normal, numbers_.size() + 1).first->second};
}

std::optional<std::string> IncludeFiles::Read(const std::string& path) const {
  if (path.starts_with(kBuiltInFolder)) return ReadBuiltIn(path);
  return unit_.read_file ? unit_.read_file(path) : ReadDisk(path);
}

// The same name and bytes on every system.
std::optional<SourceFile> IncludeFiles::Open(const std::string& path) {
  if (std::optional<std::string> bytes = Read(path)) {
    const std::optional<std::string> name = kHasWindowsPaths && !path.starts_with(kBuiltInFolder)
                                                ? Respell(path, unit_, case_matcher_)
                                                : std::nullopt;
    // What a host's reader gave may have nothing to do with the file on disk.
    if (!name || Read(*name) != bytes) return SourceFile{path, std::move(*bytes)};
    if (ignore_case_) return SourceFile{*name, std::move(*bytes)};
    if (!passed_over_) passed_over_ = {.file = {.path = *name}, .id = Identify(*name)};
    return std::nullopt;
  }
  if (!ignore_case_) return std::nullopt;
  CaseMatcher::Match match = case_matcher_.Find(path);
  if (!match.rivals.empty()) rivals_ = std::move(match.rivals);
  std::optional<std::string> bytes = match.path.empty() ? std::nullopt : Read(match.path);
  if (!bytes) return std::nullopt;
  return SourceFile{match.path, std::move(*bytes)};
}

const IncludeFiles::Entry* IncludeFiles::Find(llvm::StringRef path) {
  const auto [known, is_new] = by_path_.try_emplace(path);
  if (!is_new) return known->second;
  const std::string portable = Portable(path);
  // An input that includes itself may be in no file.
  const Entry& input = entries_.front();
  if (portable == Portable(input.file.path)) return known->second = &input;
  std::optional<SourceFile> file = Open(portable);
  if (!file) return nullptr;
  const std::string& name = file->path;
  return known->second =
             &entries_.emplace_back(SourceFile{name, DecodeSourceText(std::move(file->text))},
                                    Identify(name), /*case_differs=*/name != portable);
}

// Clang asks this only of the folders around a file, and of files that it has yet to open.
llvm::ErrorOr<llvm::vfs::Status> IncludeFiles::status(const llvm::Twine& path) {
  const std::string name = path.str();
  if (const Entry* entry =
          llvm::sys::path::has_extension(name) ? Find(name) : by_path_.lookup(name)) {
    return MakeStatus(name, entry->id, entry->file.text.size(), fs::file_type::regular_file);
  }
  const fs::UniqueID id(1, numbers_.try_emplace(name, numbers_.size() + 1).first->second);
  return MakeStatus(name, id, 0, fs::file_type::directory_file);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> IncludeFiles::openFileForRead(
    const llvm::Twine& path) {
  const std::string name = path.str();
  const Entry* entry = Find(name);
  if (entry == nullptr) return std::make_error_code(std::errc::no_such_file_or_directory);
  // Under its true name, so that what it includes in turn is sought beside it.
  llvm::vfs::Status status =
      MakeStatus(entry->file.path, entry->id, entry->file.text.size(), fs::file_type::regular_file);
  status.ExposesExternalVFSPath = entry->file.path != name;
  return std::make_unique<OpenFile>(status, entry->file.text);
}

}  // namespace weft::hlsl
