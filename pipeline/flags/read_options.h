// The flags that make up Options, and that a saved unit records.

#ifndef PIPELINE_FLAGS_READ_OPTIONS_H_
#define PIPELINE_FLAGS_READ_OPTIONS_H_

#include "pipeline/core/options.h"
#include "pipeline/flags/flag_reader.h"

namespace weft {

Options ReadOptions(FlagReader& flags);

}  // namespace weft

#endif  // PIPELINE_FLAGS_READ_OPTIONS_H_
