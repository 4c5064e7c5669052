// The typed syntax tree. Parsing and checking are one pass, so every node is born with its type and
// its implicit conversions. Templates have no tree: they keep their tokens, and each instance is
// parsed from those anew. Nodes live in the Program's arena.

#ifndef PASSES_PARSE_HLSL_SYNTAX_TREE_H_
#define PASSES_PARSE_HLSL_SYNTAX_TREE_H_

#include <algorithm>
#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "passes/parse_hlsl/lex/token.h"
#include "passes/parse_hlsl/types/type.h"
#include "pipeline/ir/attributes.h"

namespace weft::hlsl {

struct Function;
struct Variable;

struct Expr {
  enum class Kind : uint8_t {
    kError,
    kInteger,      // integer
    kReal,         // real
    kString,       // text
    kVariable,     // variable
    kThis,         //
    kField,        // operands[0].field
    kBase,         // the base class of operands[0]
    kContents,     // the struct in the constant buffer operands[0]
    kIndex,        // operands[0][operands[1]]
    kSwizzle,      // operands[0].components, which count through a matrix row by row
    kHeapElement,  // of the index operands[0]
    kConvert,      // operands[0], to this type
    kConstruct,    // from the scalars of all operands
    kUnary,        // op operands[0]
    kBinary,       // operands[0] op operands[1], both of one type
    kLogical,      // && and || that short-circuit
    kConditional,  // evaluates one arm
    kSelect,       // evaluates both, and chooses by component
    kAssign,       // with `op` other than `=`, computed in the type of operands[1]
    kIncrement,    // op is ++ or --
    kComma,        //
    kCall,         // function(operands); a method's object comes first
    kBuiltin,      // builtin(operands); the same
  };
  enum class Category : uint8_t { kValue, kReadOnly, kWritable };

  Kind kind = Kind::kError;
  Category category = Category::kValue;
  Tok op = Tok::kEnd;
  bool is_postfix = false;
  bool has_object = false;   // of a call
  bool is_constant = false;  // made only of what may fold
  bool has_call = false;     // at any depth, of what may have an effect
  bool is_parenthesized = false;
  bool is_cast = false;       // the source names its type, so a conversion here is meant
  bool has_plus = false;      // a unary `+`, which has no node
  bool is_addressed = false;  // or a part of it is: it stands for its place, not just for a value
  uint16_t depth = 0;         // of the recursion that it takes to generate
  Position position = Position::kNone;  // that messages point at: its operator, name or member
  SourceRange range = {};  // with its parentheses; a conversion has that of its operand
  const Type* type = nullptr;
  llvm::MutableArrayRef<Expr*> operands = {};
  union {
    int64_t integer = 0;
    double real;
    const Name* text;
    Variable* variable;
    const Field* field;
    Function* function;
    const BuiltinSignature* builtin;
    const uint8_t* components;  // as many as the type has
  };

  bool Is(Kind wanted) const { return kind == wanted; }
  bool is_error() const { return type->Is(Type::Kind::kError); }
};

// What `expr` names a part or all of: `a` for `a.b`, `a[i]` and `++a`. Null if there is none.
inline Expr* WholeOf(const Expr& expr) {
  using Kind = Expr::Kind;
  if (expr.kind >= Kind::kField && expr.kind <= Kind::kSwizzle) return expr.operands[0];
  if (expr.category == Expr::Category::kValue) return nullptr;
  if (expr.Is(Kind::kComma)) return expr.operands.back();
  const bool names_operand =
      expr.Is(Kind::kAssign) || expr.Is(Kind::kIncrement) || expr.Is(Kind::kConvert);
  return names_operand ? expr.operands[0] : nullptr;
}

// The outermost whole: a variable, `this`, a buffer's element or a value.
inline const Expr& RootOf(const Expr& expr) {
  const Expr* root = &expr;
  while (const Expr* whole = WholeOf(*root)) root = whole;
  return *root;
}

// A long sum leans left. These are its operators from the innermost out, so that none need recurse.
inline llvm::SmallVector<const Expr*, 8> ChainOf(const Expr& binary) {
  llvm::SmallVector<const Expr*, 8> chain;
  for (const Expr* step = &binary; step->Is(Expr::Kind::kBinary); step = step->operands[0]) {
    chain.push_back(step);
  }
  std::ranges::reverse(chain);
  return chain;
}

// `[name(arguments)]`, and what else docs/ir.md records as an attribute: semantics, registers and
// modifiers.
struct Annotation {
  Attr id;
  Position position = Position::kNone;
  llvm::ArrayRef<Expr*> arguments = {};
};
using Annotations = llvm::ArrayRef<Annotation>;

inline const Annotation* Find(Annotations annotations, Attr id) {
  for (const Annotation& annotation : annotations) {
    if (annotation.id == id) return &annotation;
  }
  return nullptr;
}

struct Stmt {
  enum class Kind : uint8_t {
    kBlock,        // children
    kExpression,   // value
    kDeclaration,  // variable
    kIf,           // if (value) body; each of `children` is an `else if`; else otherwise
    kLoop,         // for (; value; step) body; or with tests_last, do body while (value)
    kSwitch,       // switch (value) children, among which are the labels
    kLabel,        // case number, or without a value, default
    kBreak,
    kContinue,
    kReturn,  // value, if any
    kDiscard,
  };

  Kind kind = Kind::kBlock;
  bool tests_last = false;
  bool is_scope = false;      // of a block: whether its variables end with it
  bool falls_through = true;  // whether control may reach its end
  Position position = Position::kNone;
  SourceRange range = {};  // without its attributes
  Annotations annotations = {};
  Expr* value = nullptr;
  Expr* step = nullptr;
  Stmt* body = nullptr;
  Stmt* otherwise = nullptr;
  llvm::ArrayRef<Stmt*> children = {};
  Variable* variable = nullptr;
  int64_t number = 0;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_TREE_H_
