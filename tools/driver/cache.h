// Compilations on disk. An entry is found by its flags and weft's build, and has the fingerprint of
// every file that the compilation read, or looked for in vain. It is used only if that still holds.
//
// An entry is one file that appears whole and carries a checksum, so processes may share a cache
// and be killed at any time, and a damaged entry is merely a miss.

#ifndef TOOLS_DRIVER_CACHE_H_
#define TOOLS_DRIVER_CACHE_H_

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "tools/driver/compile.h"
#include "tools/driver/sources.h"

namespace weft::driver {

class Cache {
 public:
  // `build` tells this compiler from any other.
  Cache(std::string folder, std::string build)
      : folder_(std::move(folder)), build_(std::move(build)) {}

  std::optional<Compilation> Find(llvm::StringRef key, Sources& sources) const;

  // Keeps a successful compilation, which read its files from `sources`.
  llvm::Error Store(llvm::StringRef key, const Compilation& compilation, Sources& sources) const;

 private:
  std::string PathOf(llvm::StringRef key) const;

  std::string folder_;
  std::string build_;
};

// The digest of the running program.
llvm::Expected<std::string> IdentifyBuild();

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_CACHE_H_
