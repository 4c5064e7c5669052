#ifndef PASSES_PARSE_HLSL_SEMA_UNUSED_TEMPLATES_H_
#define PASSES_PARSE_HLSL_SEMA_UNUSED_TEMPLATES_H_

#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

// For the transcript, reads the bodies that no instance has needed. A template without an instance
// gets the error type for its arguments, so names are found unless they depend on those. The
// messages that this draws mean nothing.
void ReadUnusedTemplates(Sema& sema);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_UNUSED_TEMPLATES_H_
