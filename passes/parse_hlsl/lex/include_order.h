// Where an include is sought. For a name in quotes, DXC tries the folder of each file on the
// include stack, innermost first, before those of -I. Clang tries only the innermost, unless it is
// told to imitate MSVC, which would change its macros too.

#ifndef PASSES_PARSE_HLSL_LEX_INCLUDE_ORDER_H_
#define PASSES_PARSE_HLSL_LEX_INCLUDE_ORDER_H_

#include <string>

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/ArrayRef.h"

namespace weft::hlsl {

// `folders` come after those of the include stack, and are the only ones for a name in <>. To be
// called before the input is entered.
void SearchAsDxc(clang::Preprocessor& preprocessor, llvm::ArrayRef<std::string> folders);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_INCLUDE_ORDER_H_
