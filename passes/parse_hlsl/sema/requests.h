// A header's function that calls `sqr(x)` makes an instance of `sqr`, whose body is checked at the
// end whether or not anything calls that function. A compilation that leaves the function out must
// therefore make the instance itself. A request says which, where that needs no pointer: the
// template is of a namespace, and its arguments are numeric types.

#ifndef PASSES_PARSE_HLSL_SEMA_REQUESTS_H_
#define PASSES_PARSE_HLSL_SEMA_REQUESTS_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"

namespace weft::hlsl {

// For each function template as it is declared.
void NumberTemplate(Sema& sema, Template& generic);

// Tells the journal that the instance is needed at `at`. Returns false if no request can say that.
bool NoteRequest(Sema& sema, const Template& generic, llvm::ArrayRef<TemplateArgument> arguments,
                 Position at, bool is_call);

// Does what the declaration that made the request did to the template. Returns whether it could.
bool Fulfil(Sema& sema, const Request& request);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_REQUESTS_H_
