// How deep and how large a source may be. docs/limits.md lists these for users.

#ifndef PASSES_PARSE_HLSL_SYNTAX_LIMITS_H_
#define PASSES_PARSE_HLSL_SYNTAX_LIMITS_H_

#include <cstdint>

namespace weft::hlsl {

inline constexpr unsigned kMaxStatementNesting = 1000;
inline constexpr unsigned kMaxExpressionNesting = 256;  // of parentheses, calls and subscripts
inline constexpr unsigned kMaxExpressionDepth = 1024;   // of any operators but a chain of sums
inline constexpr unsigned kMaxTypeNesting = 128;        // of structs, namespaces and arguments
inline constexpr unsigned kMaxArrayDimensions = 32;
inline constexpr unsigned kMaxTemplateDepth = 128;
inline constexpr unsigned kMaxTemplateInstances = 50'000;
inline constexpr unsigned kMaxPackLength = 1024;
inline constexpr unsigned kMaxConstexprDepth = 512;  // of calls
inline constexpr uint64_t kMaxConstexprSteps = 1 << 22;
inline constexpr uint64_t kMaxScalarsInType = 1 << 28;
inline constexpr uint64_t kMaxScalarsInValue = 1 << 20;  // that a cast or list takes apart

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_LIMITS_H_
