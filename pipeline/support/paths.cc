#include "pipeline/support/paths.h"

#include <algorithm>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Unicode.h"
#include "pipeline/system/files.h"
#include "pipeline/system/links.h"

namespace weft {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using Path = llvm::SmallString<128>;

constexpr unsigned kMaxLinks = 40;  // Linux's

auto Parts(StringRef path) {
  return llvm::make_range(llvm::sys::path::begin(path), llvm::sys::path::end(path));
}

// `new/..` is where it started once `new` is made, which cannot be said of `link/..`.
Path WithoutDetours(StringRef path) {
  Path result;
  for (const StringRef part : Parts(path)) {
    if (part == ".." && !result.empty() && !fs::exists(result)) {
      llvm::sys::path::remove_filename(result);
    } else if (part != ".") {
      llvm::sys::path::append(result, part);
    }
  }
  return result;
}

}  // namespace

bool IsStream(StringRef path) {
  // These name an open descriptor, even where that is a regular file.
  if (path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/")) return true;
  fs::file_status status;
  return !fs::status(path, status) && fs::is_other(status);
}

std::string FollowLinks(StringRef path) {
  std::string result = path.str();
  for (unsigned count = 0; count < kMaxLinks; ++count) {
    const std::string target = system::ReadLink(result);
    if (target.empty()) break;
    Path next = llvm::sys::path::is_absolute(target) ? "" : llvm::sys::path::parent_path(result);
    llvm::sys::path::append(next, target);
    result = next.str();
  }
  return result;
}

// The identity of the deepest folder that exists, and the way on from there.
std::string WriteTargetKey(StringRef path) {
  const std::string target = FollowLinks(WithoutDetours(path));
  StringRef folder = target;
  fs::UniqueID id(0, 0);
  do {
    folder = llvm::sys::path::parent_path(folder);
  } while (fs::getUniqueID(folder.empty() ? "." : folder, id) && !folder.empty());
  std::string key = (llvm::Twine(id.getDevice()) + ":" + llvm::Twine(id.getFile())).str();
  const std::string way = llvm::sys::path::convert_to_slash(target.substr(folder.size()));
  for (const StringRef name : Parts(StringRef(way).ltrim('/'))) {
    key += "/" + system::FoldFileName(name);
  }
  return key;
}

std::string FoldCase(StringRef name) {
  llvm::SmallVector<llvm::UTF16, 64> units;
  if (llvm::isASCII(name) || !llvm::convertUTF8ToUTF16String(name, units)) return name.lower();
  for (llvm::UTF16& unit : units) unit = llvm::sys::unicode::foldCharSimple(unit);
  std::string folded;
  llvm::convertUTF16ToUTF8String(units, folded);
  return folded;
}

const CaseMatcher::Listing& CaseMatcher::List(StringRef folder) {
  const auto [listing, is_new] = folders_.try_emplace(folder);
  if (!is_new) return listing->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const StringRef name = llvm::sys::path::filename(entry->path());
    listing->second[FoldCase(name)].push_back(name.str());
  }
  return listing->second;
}

CaseMatcher::Match CaseMatcher::Find(StringRef path) {
  Path found;
  for (const StringRef part : Parts(path)) {
    const Path folder = found;
    llvm::sys::path::append(found, part);
    // On Windows a name exists in every letter case, and only the listing has the true one.
    if (kHasWindowsPaths ? !llvm::sys::path::has_relative_path(found) : fs::exists(found)) continue;
    std::vector<std::string> names = List(folder).lookup(FoldCase(part));
    if (names.size() != 1) {
      if (kHasWindowsPaths && fs::exists(found)) continue;  // `..`, or a short name
      std::ranges::sort(names);
      return {.rivals = std::move(names)};
    }
    found.pop_back_n(part.size());
    found += names.front();
  }
  return {.path = found.str().str()};
}

}  // namespace weft
