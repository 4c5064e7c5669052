// Compilations on disk. An entry is found by its job's flags and weft's build, and lists the digest
// of every file that the job read, or looked for in vain. It is used only if all of them still
// hold.
//
// An entry is one file that appears whole and carries a checksum, so processes may share a cache
// and be killed at any time, and a damaged entry is merely a miss.

#ifndef TOOLS_BATCH_CACHE_H_
#define TOOLS_BATCH_CACHE_H_

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "tools/batch/sources.h"
#include "tools/weft/compile.h"

namespace weft::batch {

class Cache {
 public:
  // `build` tells this compiler from any other.
  Cache(std::string folder, std::string build)
      : folder_(std::move(folder)), build_(std::move(build)) {}

  std::optional<Compilation> Find(llvm::StringRef key, Sources& sources) const;

  // Keeps a successful compilation, which looked for the files at `paths`.
  llvm::Error Store(llvm::StringRef key, const Compilation& compilation,
                    const std::set<std::string>& paths, Sources& sources) const;

 private:
  std::string PathOf(llvm::StringRef key) const;

  std::string folder_;
  std::string build_;
};

// The digest of the running program.
llvm::Expected<std::string> IdentifyBuild();

}  // namespace weft::batch

#endif  // TOOLS_BATCH_CACHE_H_
