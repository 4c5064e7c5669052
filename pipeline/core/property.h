// What passes promise each other. The pass that provides a property has its verifier, and
// pipeline/run/properties.cc its name.

#ifndef PIPELINE_CORE_PROPERTY_H_
#define PIPELINE_CORE_PROPERTY_H_

#include <cstdint>

#include "pipeline/core/pass.h"

namespace weft {

enum class Property : uint8_t {
  kTokens,
  kDispatched,
  kReducible,
  kStructured,
};

}  // namespace weft

#endif  // PIPELINE_CORE_PROPERTY_H_
