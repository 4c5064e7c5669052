// Attributes, semantics and registers. They are recorded here, and later passes give them meaning.

#ifndef PASSES_PARSE_HLSL_SEMA_ANNOTATIONS_H_
#define PASSES_PARSE_HLSL_SEMA_ANNOTATIONS_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

// `[name(arguments)]`, with the name in lower case.
void AddAttribute(Sema& sema, AnnotationList& annotations, llvm::StringRef name,
                  llvm::MutableArrayRef<Expr*> arguments, Position at);

Annotation MakeSemantic(Sema& sema, llvm::StringRef semantic, Position at);
// A missing part is "" or -1.
Annotation MakeRegister(Sema& sema, llvm::StringRef letter, int64_t number, int64_t space,
                        Position at);
Annotation MakePackOffset(Sema& sema, int64_t bytes, Position at);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_ANNOTATIONS_H_
