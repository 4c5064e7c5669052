// The file system as the preprocessor sees it: files come through the unit's reader and are decoded
// on the way, and paths may be spelled as on Windows.
//
// What this learns of the disk decides a compilation, so a cache must see it too: see Fingerprint()
// in tools/driver/sources.h.

#ifndef PASSES_PARSE_HLSL_LEX_INCLUDE_FILES_H_
#define PASSES_PARSE_HLSL_LEX_INCLUDE_FILES_H_

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "pipeline/core/unit.h"
#include "pipeline/support/paths.h"

namespace weft::hlsl {

class IncludeFiles : public llvm::vfs::FileSystem {
 public:
  struct Entry {
    SourceFile file;
    llvm::sys::fs::UniqueID id;
    bool case_differs = false;  // from the path that was asked for
  };

  // It holds no file, and the unit's reader is never asked for one in it.
  static constexpr llvm::StringLiteral kEmptyFolder = "<weft>/empty";

  // With `ignore_case`, a path that names no file finds the only one that differs just in case.
  // Without it, letter case counts, on Windows too.
  IncludeFiles(const Unit& unit, bool ignore_case);

  // Null if there is no such file. Entries live as long as this does.
  const Entry* Find(llvm::StringRef path);
  const std::deque<Entry>& entries() const { return entries_; }
  // The files that matched a path equally well, if that is why it was not found.
  const std::vector<std::string>& rivals() const { return rivals_; }
  // On Windows, the first file since the last call that opened, but was left for its letter case.
  std::optional<Entry> TakePassedOver() { return std::exchange(passed_over_, std::nullopt); }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine&, std::error_code&) override {
    return {};
  }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine&) override { return {}; }
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return std::string(); }

 private:
  std::optional<std::string> Read(const std::string& path) const;
  std::optional<SourceFile> Open(const std::string& path);
  llvm::sys::fs::UniqueID Identify(llvm::StringRef path);

  const Unit& unit_;
  bool ignore_case_;
  std::deque<Entry> entries_;
  llvm::StringMap<const Entry*> by_path_;
  llvm::StringMap<uint64_t> numbers_;
  CaseMatcher case_matcher_;
  std::vector<std::string> rivals_;
  std::optional<Entry> passed_over_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_INCLUDE_FILES_H_
