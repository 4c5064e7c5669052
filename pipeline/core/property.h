// What passes promise each other. Each has a row in pipeline/run/properties.cc, which says what it
// means.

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

  kTypedMemory,
  kPlainIntegers,
  kImported,
  kOpenClExpanded,
  kWrapped,
  kFlatArrays,
  kExpanded,
  kInlined,
  kPromoted,
  kUnrolled,
  kDirectResources,
  kStageIo,
  kBound,
  kLaidOut,
  kFinished,
  kHintsLowered,
  kDeclared,
};

}  // namespace weft

#endif  // PIPELINE_CORE_PROPERTY_H_
