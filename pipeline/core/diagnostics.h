// Errors and warnings as data. Nothing here prints.

#ifndef PIPELINE_CORE_DIAGNOSTICS_H_
#define PIPELINE_CORE_DIAGNOSTICS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/Twine.h"
#include "pipeline/ir/location.h"

namespace weft {

enum class Severity : uint8_t { kNote, kWarning, kError };

// A note belongs to the error or warning before it.
struct Diagnostic {
  Severity severity = Severity::kError;
  Location location;
  std::string message;
  std::string flag;     // of a warning: "conversion" for -Wconversion
  unsigned length = 0;  // of the source text to underline, from the location on
};

}  // namespace weft

#endif  // PIPELINE_CORE_DIAGNOSTICS_H_
