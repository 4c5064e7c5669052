// Makes a unit of an input: HLSL, LLVM IR as text or bitcode, SPIR-V as assembly or binary, or a
// saved unit. The name's extension says which, or else the contents do.
//
// HLSL and IR come back unparsed, in Form::kSource, but with their triple. A saved unit keeps its
// own options, and `options.arguments` apply on top of them. On failure the unit has an error.

#ifndef PIPELINE_RUN_LOAD_H_
#define PIPELINE_RUN_LOAD_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "pipeline/core/options.h"
#include "pipeline/core/unit.h"

namespace weft {

// From memory; `path` is the name in diagnostics, and where includes are looked for first.
Unit CreateUnit(llvm::StringRef path, std::string bytes, Options options);

// Likewise, but as HLSL whatever the name and the contents suggest.
Unit CreateHlslUnit(llvm::StringRef name, std::string bytes, Options options);

// From a file, or from standard input if `path` is "-".
Unit LoadUnit(llvm::StringRef path, Options options);

// Sets the unit's triple from --target, or else from `own`, the one that its input names.
void ChooseTriple(Unit& unit, llvm::StringRef own);

// Gives the unit a module from SPIR-V assembly or binary, in Form::kSpirv or Form::kBinary.
void ReadSpirv(Unit& unit, llvm::StringRef path, llvm::StringRef contents, Form form);

}  // namespace weft

#endif  // PIPELINE_RUN_LOAD_H_
