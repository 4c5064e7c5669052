// The parts of a declaration as the grammar hands them over.

#ifndef PASSES_PARSE_HLSL_SEMA_WRITTEN_H_
#define PASSES_PARSE_HLSL_SEMA_WRITTEN_H_

#include <cstdint>

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/diagnose/diagnose.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

using AnnotationList = llvm::SmallVector<Annotation, 2>;

// What stands before the names in a declaration.
struct Specifiers {
  const Type* type = nullptr;
  AnnotationList annotations = {};
  llvm::SmallVector<QualifierUse, 2> qualifiers = {};
  Position begin = Position::kNone;
  Position position = Position::kNone;  // of the type
  const Name* spelling = nullptr;       // see Variable
  uint8_t modifiers = 0;
  bool row_major_by_default = false;
  bool is_static = false;
  bool is_constexpr = false;  // before HLSL 202y, that word only means `const`
  bool is_groupshared = false;
  bool is_unsigned = false;
  bool is_in = false;
  bool is_out = false;
};

// The name that a declaration declares.
struct Declarator {
  const Name* name = nullptr;
  Position position = Position::kNone;
  Scope* qualifier = nullptr;  // of `A::name`
};

// A name that is used, maybe qualified, and what it stands for. A type has taken its template
// arguments.
struct Resolved {
  const Name* name = nullptr;
  Position position = Position::kNone;
  Scope* qualifier = nullptr;
  Overloads symbols = {};
  const Type* type = nullptr;

  // What it stands for, if that is a T.
  template <typename T>
  T* As() const {
    return FirstAs<T>(symbols);
  }
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_WRITTEN_H_
