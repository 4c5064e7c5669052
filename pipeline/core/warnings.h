// What the -W flags make of a warning. Flags and their groups have DXC's names, which are Clang's.

#ifndef PIPELINE_CORE_WARNINGS_H_
#define PIPELINE_CORE_WARNINGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/core/diagnostics.h"
#include "pipeline/core/options.h"

namespace weft {

// How a warning differs from one that is on, and that -WX makes an error. Its flag's row may say so
// for all warnings of the flag.
struct Weight {
  // DXC may be silent here, and a build that passes -WX there must pass it here. So only a
  // `-Werror=FLAG` that names it makes this an error.
  bool is_advice = false;
  // Off until its flag or one of its groups is named.
  bool is_optional = false;

  bool operator==(const Weight&) const = default;
};
inline constexpr Weight kAdvice = {.is_advice = true};

// Nothing if the warning is off. `later` has settings like those of `Options::warnings`, which
// follow them; the last that names the flag or one of its groups wins.
std::optional<Severity> SeverityOfWarning(const Options& options, llvm::StringRef flag,
                                          Weight weight = {},
                                          llvm::ArrayRef<std::string> later = {});

}  // namespace weft

#endif  // PIPELINE_CORE_WARNINGS_H_
