// The flags of command_line.td, as LLVM's option parser takes them.

#ifndef PIPELINE_FLAGS_FLAG_TABLE_H_
#define PIPELINE_FLAGS_FLAG_TABLE_H_

#include <optional>
#include <string>

#include "llvm/Option/OptTable.h"

namespace weft {

enum FlagId : unsigned {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "pipeline/flags/command_line.inc"
#undef OPTION
};

struct FlagTable : llvm::opt::PrecomputedOptTable {
  FlagTable();

  struct Form {
    unsigned separate_values;  // how many words follow it
    bool has_joined_value;     // as in -DNAME
  };

  // Nothing if `word` is no flag.
  std::optional<Form> FormOf(const std::string& word) const;
};

}  // namespace weft

#endif  // PIPELINE_FLAGS_FLAG_TABLE_H_
