// A library of many entry points, as several modules of a few.
//
// SPIRV-Tools goes through all entry points, or all decorations, for each entry point. Yet few of
// its rules bear on two of them, and weft checks those itself. A part has some entry points, what
// they name in turn, and whatever bears on all:
//
//   OpEntryPoint %a       OpEntryPoint %a       OpEntryPoint %b
//   OpEntryPoint %b       %float                %float
//   %float           =>   %x = OpVariable       %y = OpVariable
//   %x, %y                %a, which uses %x     %b, which uses %y
//   %a, %b

#ifndef PASSES_VALIDATE_PARTS_H_
#define PASSES_VALIDATE_PARTS_H_

#include <cstddef>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "pipeline/spirv/module.h"

namespace weft::validate {

// If all parts of a digest are valid, so is the digest. One with few entry points is not split.
bool AllParts(const spirv::Module& digest, llvm::function_ref<bool(const spirv::Module&)> is_valid,
              size_t entry_points_in_part = 256);

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_PARTS_H_
