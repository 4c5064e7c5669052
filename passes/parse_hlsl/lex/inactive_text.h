// Clang passes over the text of a false `#if` token by token. This does so line by line, as far as
// nothing in it could end the `#if` or draw a message.

#ifndef PASSES_PARSE_HLSL_LEX_INACTIVE_TEXT_H_
#define PASSES_PARSE_HLSL_LEX_INACTIVE_TEXT_H_

#include <cstddef>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"

namespace weft::hlsl {

// As StringRef::rtrim, which costs more than a line does.
inline llvm::StringRef TrimEnd(llvm::StringRef line) {
  while (!line.empty() && llvm::isSpace(line.back())) line = line.drop_back();
  return line;
}

// The bytes of the whole lines at the start of `text` that the preprocessor need not see.
size_t LengthOfInactiveText(llvm::StringRef text);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_INACTIVE_TEXT_H_
