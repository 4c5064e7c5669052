// Symbols in words, and as the protocol's kinds.

#ifndef TOOLS_LSP_DESCRIBE_H_
#define TOOLS_LSP_DESCRIBE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "passes/parse_hlsl/syntax/symbols.h"
#include "tools/lsp/analysis.h"
#include "tools/lsp/index.h"

namespace weft::lsp {

// What a name is, as the numbers and names of three of the protocol's lists.
struct Role {
  int symbol_kind;
  int completion_kind;
  llvm::StringLiteral token_type;

  bool operator==(const Role&) const = default;
};

namespace roles {
inline constexpr Role kNamespace = {3, 9, "namespace"};
inline constexpr Role kType = {5, 7, "type"};
inline constexpr Role kStruct = {23, 22, "struct"};
inline constexpr Role kEnum = {10, 13, "enum"};
inline constexpr Role kTypeParameter = {26, 25, "typeParameter"};
inline constexpr Role kBuffer = {23, 22, "variable"};
inline constexpr Role kParameter = {13, 6, "parameter"};
inline constexpr Role kVariable = {13, 6, "variable"};
inline constexpr Role kConstant = {14, 21, "variable"};
inline constexpr Role kField = {8, 5, "property"};
inline constexpr Role kEnumerator = {22, 20, "enumMember"};
inline constexpr Role kFunction = {12, 3, "function"};
inline constexpr Role kMethod = {6, 2, "method"};
inline constexpr Role kMacro = {14, 21, "macro"};
inline constexpr Role kKeyword = {20, 14, "keyword"};
inline constexpr Role kFile = {1, 17, "string"};
inline constexpr Role kFolder = {1, 19, "string"};
}  // namespace roles

Role RoleOf(hlsl::Symbol& symbol);
Role RoleOf(const Occurrence& occurrence);

// An intrinsic, or a method of a built-in object.
struct Intrinsic {
  llvm::StringRef name;  // with its namespace
  const hlsl::Type* object = nullptr;
};
std::optional<Intrinsic> IntrinsicOf(const Occurrence& occurrence);

// Its declaration on one line, without a value or a body: "float3 Light::Shade(float3 n) const".
std::string Declaration(Analysis& analysis, hlsl::Symbol& symbol);
// "#define SQUARE(x) ((x) * (x))".
std::string Declaration(Analysis& analysis, const hlsl::DirectiveLog::Macro& macro);
// The form that a call has chosen: "float3 max(float3, float3)".
std::string Declaration(const hlsl::BuiltinSignature& signature);

// The whole of the symbol's definition, or else of its declaration.
Span ExtentOf(Analysis& analysis, hlsl::Symbol& symbol);

// The name in its first declaration, or in the definition that the macro has there.
Span HomeOf(Analysis& analysis, const Occurrence& name);
// For a local name, the function or template outside which it means something else.
Span BoundsOf(Analysis& analysis, const Occurrence& name);

// The comment above the declaration that has this name, or else the one at the end of its line.
std::string CommentOn(const Span& name, const Span& declaration);

// As HLSL would write it: "float2(0.5, 1)".
std::string ValueText(const llvm::Constant& value, const hlsl::Type& type);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_DESCRIBE_H_
