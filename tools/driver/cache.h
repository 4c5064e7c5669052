// Whole compilations in a cache. An entry is found by its flags, and has the fingerprint of every
// file that the compilation read, or looked for in vain. It is used only if that still holds.

#ifndef TOOLS_DRIVER_CACHE_H_
#define TOOLS_DRIVER_CACHE_H_

#include <optional>

#include "llvm/ADT/StringRef.h"
#include "tools/driver/cache_folder.h"
#include "tools/driver/compile.h"
#include "tools/driver/sources.h"

namespace weft::driver {

std::optional<Compilation> FindCompilation(CacheFolder& cache, llvm::StringRef key,
                                           Sources& sources);

// Keeps a successful compilation, which read its files from `sources`.
void StoreCompilation(CacheFolder& cache, llvm::StringRef key, const Compilation& compilation,
                      Sources& sources);

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_CACHE_H_
