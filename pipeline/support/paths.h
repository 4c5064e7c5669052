// What a path names on disk, however it is spelt.

#ifndef PIPELINE_SUPPORT_PATHS_H_
#define PIPELINE_SUPPORT_PATHS_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Path.h"

namespace weft {

// Whether paths may have drives and backslashes, and letter case tells no two files apart.
inline constexpr bool kHasWindowsPaths =
    llvm::sys::path::is_style_windows(llvm::sys::path::Style::native);

// Whether writing there replaces nothing: "-", an open descriptor, a device or a pipe.
bool IsStream(llvm::StringRef path);

// Where a chain of symbolic links ends, whether or not there is a file.
std::string FollowLinks(llvm::StringRef path);

// The same text for two paths just if writing to them writes one file. Neither the file nor its
// folders need exist.
std::string WriteTargetKey(llvm::StringRef path);

// The same text for two names that differ only in letter case, on any system.
std::string FoldCase(llvm::StringRef name);

// Finds files as Windows would. Each folder is listed once.
class CaseMatcher {
 public:
  struct Match {
    std::string path;                 // empty if there is none, or several
    std::vector<std::string> rivals;  // those several
  };

  // The only file that differs from `path` in nothing but letter case.
  Match Find(llvm::StringRef path);

 private:
  using Listing = llvm::StringMap<std::vector<std::string>>;  // names, by FoldCase()

  const Listing& List(llvm::StringRef folder);

  llvm::StringMap<Listing> folders_;
};

}  // namespace weft

#endif  // PIPELINE_SUPPORT_PATHS_H_
