// What a user types to see a value or to put a condition on a breakpoint: names with members,
// swizzles and subscripts, and C's operators on scalars. Integers wrap and convert as in HLSL.
//
//   bodies[i + 1].position.xy        sum > 10 && $lane == 3

#ifndef PIPELINE_EXECUTE_DEBUGGER_EXPRESSION_H_
#define PIPELINE_EXECUTE_DEBUGGER_EXPRESSION_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/debugger/value.h"

namespace weft::debugger {

struct Expression {
  using Lookup = llvm::function_ref<std::optional<Value>(llvm::StringRef name)>;
  enum class Kind : uint8_t { kName, kLiteral, kMember, kSubscript, kUnary, kBinary };

  static llvm::Expected<Expression> Parse(llvm::StringRef text);

  llvm::Expected<Value> Evaluate(Lookup lookup) const;
  // Whether it is a defined scalar other than zero.
  llvm::Expected<bool> Holds(Lookup lookup) const;
  // The variable that it is a part of, or nothing.
  llvm::StringRef Root() const;

  Kind kind;
  std::string text;  // the name, the literal or the operator
  std::vector<Expression> operands = {};
};

Value IntegerValue(int64_t value);

}  // namespace weft::debugger

#endif  // PIPELINE_EXECUTE_DEBUGGER_EXPRESSION_H_
