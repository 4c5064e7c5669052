// What the files of this folder share.

#ifndef PASSES_PARSE_HLSL_DIAGNOSE_COMMON_H_
#define PASSES_PARSE_HLSL_DIAGNOSE_COMMON_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/Twine.h"
#include "passes/parse_hlsl/diagnose/diagnose.h"

namespace weft::hlsl {

inline std::string Quote(const llvm::Twine& text) { return ("'" + text + "'").str(); }
inline std::string Quote(const Type* type) { return Quote(type->ToString()); }
inline std::string Quote(const Symbol& symbol) { return Quote(QualifiedName(symbol)); }
inline std::string Quote(const Annotation& annotation) { return Quote(RowOf(annotation.id).name); }
inline std::string Quote(Tok op) { return Quote(Spelling(op)); }

// "a field", for one of AttributeRow::Places.
llvm::StringRef DescribePlace(uint16_t place);

// The value of a constant integer or bool.
std::optional<int64_t> IntegerOf(Diagnoser& d, const Expr& expr);

// The expression as it was written.
const Expr& WithoutImplicitConversions(const Expr& expr);

inline void DiagnoseUseAsNumber(Diagnoser& d, const Expr& value) {
  if (!value.type->Is(Type::Kind::kEnum) || !AsUserRecord(value.type)->is_scoped) return;
  d.reporter.Tolerate(value.position,
                      Quote(value.type) + " is an 'enum class', and no number without a cast");
}

// Whether the parameter is the vertices, indices or primitives of a mesh.
bool HasMeshRole(const Variable& parameter);

// Warns unless the profile is of shader model 6.`minor` or later.
void RequireModel(Diagnoser& d, unsigned minor, const llvm::Twine& what, Position at);

// Reports an error if the type holds a long vector. `where` is "a constant buffer" or the like.
void RefuseLongVectors(Diagnoser& d, const Type* type, const llvm::Twine& where, Position at);

// A resource gains or loses `globallycoherent`. A second warning of the same place is not shown.
void DiagnoseCoherence(Diagnoser& d, const Expr& value, const Type* to, Weight weight);

// Whether an attribute on a global is on the kind of variable that it is for.
void DiagnoseSubject(Diagnoser& d, const Annotation& annotation, const Variable& variable);

// nodes.cc
void DiagnoseNode(Diagnoser& d, const Function& node);

constexpr int64_t kForceMicromaps = 0x400;  // RAY_FLAG_FORCE_OMM_2_STATE
constexpr int64_t kAllMemoryFlags = 0xF;    // ALL_MEMORY, which has that of work graphs too

inline bool IsComparisonOperator(Tok op) { return op >= Tok::kLess && op <= Tok::kExclaimEqual; }

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_DIAGNOSE_COMMON_H_
