// -flegacy-macro-expansion. FXC expands a macro's argument before `##` pastes it, and C does not.
// Clang has no such mode, so each macro that pastes an argument gets the detour that C needs:
//
//   #define M(a) a##1 + a + #a     =>     #define M(a) M.rest(a, all(a), #a)
//                                         #define M.rest(x, y, z) x##1 + y + z

#ifndef PASSES_PARSE_HLSL_LEX_LEGACY_PASTING_H_
#define PASSES_PARSE_HLSL_LEX_LEGACY_PASTING_H_

#include "clang/Lex/Preprocessor.h"

namespace weft::hlsl {

// For all the macros that are defined from now on.
void PasteAsFxc(clang::Preprocessor& preprocessor);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_LEGACY_PASTING_H_
