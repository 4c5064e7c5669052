// SPIR-V assembly, through SPIRV-Tools.

#ifndef PIPELINE_SPIRV_TEXT_H_
#define PIPELINE_SPIRV_TEXT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace weft::spirv {

enum class IdStyle : uint8_t {
  kNames,    // %float, %main: for people
  kNumbers,  // %12: Assemble gives the same words back
};

// Never fails: words that cannot be read as instructions are written as `!N`, which Assemble takes.
std::string Disassemble(llvm::ArrayRef<uint32_t> words, IdStyle style = IdStyle::kNames);

// Numeric ids keep their numbers. The version and the bound come from the `; Version: 1.3` and
// `; Bound: 12` comments that Disassemble writes; without them, the version is 1.6. An error reads
// "LINE:COLUMN: message".
llvm::Expected<std::vector<uint32_t>> Assemble(llvm::StringRef text);

// Whether bytes start as a binary module does, in either byte order.
bool IsBinary(llvm::StringRef bytes);

// The words of a file that holds a binary or assembly.
llvm::Expected<std::vector<uint32_t>> ReadWords(llvm::StringRef bytes);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_TEXT_H_
