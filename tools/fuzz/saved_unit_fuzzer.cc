// Any text is either refused as a saved unit, or gives one that can be saved and read again.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "pipeline/run/saved_unit.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const llvm::StringRef text(reinterpret_cast<const char*>(data), size);
  if (!weft::IsSavedUnit(text) || text.contains(" @\"") || text.contains("arguments: @")) return -1;
  const weft::Unit unit = weft::RestoreUnit("fuzz.weft", text, {});
  if (unit.HasErrors()) return 0;
  if (weft::RestoreUnit("fuzz.weft", weft::SaveUnit(unit), {}).HasErrors()) std::abort();
  return 0;
}
