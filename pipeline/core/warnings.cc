#include "pipeline/core/warnings.h"

#include "llvm/ADT/STLExtras.h"

namespace weft {
namespace {

constexpr Weight kOptionalAdvice = {.is_advice = true, .is_optional = true};

struct Row {
  llvm::StringLiteral flag;
  llvm::StringLiteral group;
  Weight weight = {};
};

// A flag without a row is on, and in no group.
constexpr Row kRows[] = {
    {"array-bounds", "", kAdvice},
    {"binding-collision", "all", kOptionalAdvice},
    {"bitfield-constant-conversion", "constant-conversion"},
    {"bitwise-op-parentheses", "parentheses"},
    {"clang-layout", "", kAdvice},
    {"comment", "most"},
    {"constant-conversion", "conversion"},
    {"dangling-else", "parentheses"},
    {"data-race", "", kAdvice},
    {"direct3d-limits", "", kAdvice},
    {"division-by-zero", "", kAdvice},
    {"dxc-compat", "", kAdvice},
    {"expansion-to-defined", "", kOptionalAdvice},
    {"hlsl-202x-removals", "", kAdvice},
    {"hlsl-availability", "", kAdvice},
    {"hlsl-barrier", "", kAdvice},
    {"hlsl-groupshared-202x", "hlsl-202x-extensions"},
    {"ignored-attributes", "attributes"},
    {"ignored-ir", "", kAdvice},
    {"ignored-pragmas", "pragmas"},
    {"literal-conversion", "conversion"},
    {"logical-op-parentheses", "parentheses"},
    {"merged-streams", "", kAdvice},
    {"mixed-interpolation", "", kAdvice},
    {"most", "all"},
    {"multichar", "most"},
    {"nonportable-include-path", "", kAdvice},
    {"parentheses", "all"},
    {"parentheses-equality", "parentheses"},
    {"return-type", "most"},
    {"semantic-overlap", "", kAdvice},
    {"semantic-override", "", kAdvice},
    {"shift-op-parentheses", "parentheses"},
    {"sometimes-uninitialized", "uninitialized"},
    {"stage-rules", "dxc-compat", kAdvice},
    {"switch", "all"},
    {"switch-bool", "all"},
    {"trap", "", kAdvice},
    {"uninitialized", "most"},
    {"uninitialized-const", "uninitialized", kAdvice},
    {"unknown-attributes", "attributes"},
    {"unknown-pragmas", "pragmas"},
    {"unused", "most"},
    {"unused-command-line-argument", "", kAdvice},
    {"unused-comparison", "unused-value"},
    {"unused-value", "unused"},
    {"weft-extensions", "dxc-compat", kAdvice},
};

Row RowOf(llvm::StringRef flag) {
  const auto* row = llvm::find_if(kRows, [&](const Row& it) { return it.flag == flag; });
  return row != std::end(kRows) ? *row : Row{"", ""};
}

// Whether `name` is the flag or one of its groups.
bool Covers(llvm::StringRef name, llvm::StringRef flag) {
  while (flag != name && !flag.empty()) flag = RowOf(flag).group;
  return !flag.empty();
}

}  // namespace

std::optional<Severity> SeverityOfWarning(const Options& options, llvm::StringRef flag,
                                          Weight weight, llvm::ArrayRef<std::string> later) {
  const Weight usual = RowOf(flag).weight;
  const bool is_advice = weight.is_advice || usual.is_advice;
  bool shown = !options.no_warnings && !weight.is_optional && !usual.is_optional;
  bool all_are_errors = options.warnings_as_errors;
  std::optional<bool> is_error;
  for (llvm::StringRef setting : llvm::concat<const std::string>(options.warnings, later)) {
    const bool on = !setting.consume_front("no-");
    if (setting == "error") {
      all_are_errors = on;
    } else if (setting.consume_front("error=")) {
      if (!Covers(setting, flag)) continue;
      is_error = on && (!is_advice || setting == flag || RowOf(setting).weight.is_advice);
      shown |= on && (*is_error || !options.no_warnings);
    } else if (setting == "everything" || Covers(setting, flag)) {
      shown = on && !options.no_warnings;
    }
  }
  if (!shown) return std::nullopt;
  return is_error.value_or(all_are_errors && !is_advice) ? Severity::kError : Severity::kWarning;
}

}  // namespace weft
