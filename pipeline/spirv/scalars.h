// The bits of a scalar as a number, and as text.

#ifndef PIPELINE_SPIRV_SCALARS_H_
#define PIPELINE_SPIRV_SCALARS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "pipeline/spirv/types.h"

namespace weft::spirv {

// For widths of 16, 32 and 64. FloatBits rounds to the nearest.
double FloatValue(uint64_t bits, uint32_t width);
uint64_t FloatBits(double value, uint32_t width);

// The shortest text that ParseScalar reads back.
std::string FormatScalar(uint64_t bits, const Type& type);

// Reads a number, `true`, `false`, `inf` or `nan`. Hexadecimal gives the bits of any type. For an
// integer type, as in a byte-address buffer, a number with a fraction gives the bits of that float.
std::optional<uint64_t> ParseScalar(llvm::StringRef text, const Type& type);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_SCALARS_H_
