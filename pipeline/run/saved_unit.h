// A unit as text. The body is LLVM IR or SPIR-V assembly, and the rest is in comments, so the usual
// tools read a saved unit too:
//
//   ; weft unit, format 2
//   ; form: ir
//   ; language: hlsl
//   ; target: spirv-unknown-vulkan1.3-compute
//   ; arguments: -T cs_6_5 -D "NAME=a b"
//   ; after: simplify:2
//   ; file: blur.hlsl 1520
//
//   define void @main() { ...

#ifndef PIPELINE_RUN_SAVED_UNIT_H_
#define PIPELINE_RUN_SAVED_UNIT_H_

#include <cstdint>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "pipeline/core/unit.h"

namespace weft {

enum class Sources : uint8_t {
  kIfNeeded,  // only where the output will hold them; otherwise they are read again for diagnostics
  kAlways,
};

std::string SaveUnit(const Unit& unit, Sources sources = Sources::kIfNeeded);

// Only the source, IR or SPIR-V.
std::string UnitBody(const Unit& unit);

bool IsSavedUnit(llvm::StringRef text);

// The arguments of `options` apply after the saved ones. On failure the unit has an error.
Unit RestoreUnit(llvm::StringRef path, llvm::StringRef text, const Options& options);

// An independent copy, which compiles to the same bytes.
Unit CloneUnit(const Unit& unit);

}  // namespace weft

#endif  // PIPELINE_RUN_SAVED_UNIT_H_
