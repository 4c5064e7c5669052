// What names stand for, and the scopes that hold them.

#ifndef PASSES_PARSE_HLSL_SYNTAX_SYMBOLS_H_
#define PASSES_PARSE_HLSL_SYNTAX_SYMBOLS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/TinyPtrVector.h"
#include "passes/parse_hlsl/syntax/symbol_map.h"
#include "passes/parse_hlsl/syntax/tree.h"

namespace weft::hlsl {

struct Scope;
struct Template;
struct UserRecord;

using TokenIndex = uint32_t;

struct Symbol {
  enum class Kind : uint8_t {
    kVariable,
    kFunction,
    kType,
    kNamespace,
    kTemplate,
    kBuiltinFunction,
    kBuiltinTemplate,
    kHeap,
    kPack,
  };

  Symbol* self = nullptr;  // a list of just this one, which a search finds with no further step
  Kind kind;
  TokenIndex since = 0;  // where it came to be known, if that is in a namespace
  const Name* name = nullptr;
  Scope* scope = nullptr;               // that declares it
  Position position = Position::kNone;  // of its name
  SourceRange range = {};  // of its definition, or else its first declaration, without the `;`

  template <typename T>
  T* As() {
    return kind == T::kKind ? static_cast<T*>(this) : nullptr;
  }
};

struct Scope {
  enum class Kind : uint8_t { kBlock, kTemplateArguments, kRecord, kNamespace };

  Kind kind = Kind::kBlock;
  Scope* parent = nullptr;
  llvm::StringRef prefix;  // that qualifies the names in it, such as "vk::"
  UserRecord* record = nullptr;
  SymbolMap symbols;
  llvm::ArrayRef<Scope*> also;  // a base class, or the namespaces of `using` directives
  bool is_body = false;         // of an `if` or a loop, whose head is the parent
  bool has_builtins = false;    // which are made when they are first sought
  bool is_being_searched = false;
};

struct TypeSymbol : Symbol {
  static constexpr Kind kKind = Kind::kType;
  const Type* type = nullptr;
};

struct Namespace : Symbol {
  static constexpr Kind kKind = Kind::kNamespace;
  Scope* members = nullptr;
};

// The tokens of a function's body or of a default argument, until they are parsed.
struct Deferred {
  TokenIndex start = 0;
  Scope* scope = nullptr;
};

// A cbuffer, a tbuffer or $Globals.
struct BufferBlock;

struct Variable : Symbol {
  static constexpr Kind kKind = Kind::kVariable;
  enum class Storage : uint8_t {
    kLocal,
    kParameter,
    kField,
    kConstant,  // an enumerator or a template's argument
    kStatic,
    kLocalStatic,
    kGroupshared,
    kUniform,   // member `index` of `block`
    kResource,  // a resource or an array of them
    kBundle,    // a struct with resources; its other data is member `index` of `block`, if any
    kBlock,     // a push constant or shader record
    kSpecialization,
    kForeign,  // in a storage class that inline SPIR-V names
  };

  const Type* type = nullptr;
  Storage storage = Storage::kLocal;
  Passing passing = Passing::kIn;
  bool is_const = false;
  bool is_instance = false;     // of a template or in one; set with its initializer
  bool is_groupshared = false;  // as a parameter too
  bool is_written = false;      // or else it needs no memory
  unsigned index = 0;           // of a field, in its record's fields
  unsigned order = 0;           // in which the initializers of globals run
  unsigned reads = 0;           // of a parameter: its mentions, but for the targets of `=`
  Annotations annotations = {};
  Expr* initializer = nullptr;     // or default argument
  Deferred deferred_default = {};  // in a template, where it is checked only if it is needed
  BufferBlock* block = nullptr;
  const Function* function = nullptr;  // of a local or parameter
  const Name* spelling = nullptr;  // of a resource's type as written, where the module shows that

  bool is_precise() const { return Find(annotations, Attr::kPrecise) != nullptr; }
  // Whether each invocation has one of its own.
  bool is_private() const {
    return is_local() || storage == Storage::kStatic || storage == Storage::kLocalStatic;
  }
  bool is_local() const { return storage <= Storage::kParameter; }
  bool has_default() const { return initializer != nullptr || deferred_default.start != 0; }
};

struct BufferBlock {
  Variable* variable = nullptr;  // of storage kBlock, whose type is that of `record`
  bool is_texture = false;
  bool is_loose = false;  // it holds the globals that are in no `cbuffer`
  Record record;
};

struct TemplateArgument {
  const Type* type = nullptr;  // the argument, or its type; for an unknown value, its pattern
  bool is_value = false;
  int64_t value = 0;

  auto operator<=>(const TemplateArgument&) const = default;
};
using TemplateArguments = std::vector<TemplateArgument>;

// A template's or a function's parameter that stands for any number of them.
struct Pack : Symbol {
  static constexpr Kind kKind = Kind::kPack;
  llvm::ArrayRef<Symbol*> elements = {};
};

// The parameters that `Ts... name` gave.
struct ParameterPack {
  const Name* name;
  Position position;
  size_t first;
  size_t count;
};

struct Function : Symbol {
  static constexpr Kind kKind = Kind::kFunction;

  const Type* result = nullptr;
  llvm::ArrayRef<Variable*> parameters = {};
  llvm::ArrayRef<ParameterPack> packs = {};
  Annotations annotations = {};
  const Type* object = nullptr;  // the type of `this`
  bool is_const = false;
  bool is_static = false;
  bool is_instance = false;  // of a template or in one, so parsed only if it is called
  bool is_constexpr = false;
  bool is_checked = false;  // its body is whole, so that it can be run
  bool is_used = false;
  bool writes_object = false;  // by itself or through another method
  // Until it is known to write: the `const` variables that it is called on, and the methods that
  // call it on their own object.
  llvm::TinyPtrVector<Symbol*> lenders = {};
  unsigned instantiation_depth = 0;
  Position first_use = Position::kNone;
  std::optional<Deferred> deferred = {};
  Stmt* body = nullptr;
  Template* origin = nullptr;
  llvm::ArrayRef<TemplateArgument> template_arguments = {};

  bool has_definition() const { return body != nullptr || deferred.has_value(); }
};

// A struct or enum of the user's.
struct UserRecord : Record {
  const Type* type = nullptr;
  Scope* members = nullptr;
  Position position = Position::kNone;
  SourceRange range = {};  // of its definition
  Annotations annotations = {};
  Template* origin = nullptr;
  TemplateArguments arguments;
  const Template* pattern = nullptr;  // `origin`, or the partial specialization that defined it
  size_t outside_members_defined = 0;
  const Variable* holder = nullptr;  // the field without a name, of an anonymous struct
  Symbol* stands_for = nullptr;      // a template, where this is only its guise as an argument
  bool is_pack = false;              // no struct, but the `arguments` of one parameter pack
  bool is_being_defined = false;
  bool is_interface = false;
  bool has_closed_word = false;  // a bit-field of width 0 follows its last field
  bool is_unnamed = false;       // even by a typedef
  bool follows_values = false;   // an enum that names no type, and so takes one that holds them
  bool has_negative = false;     // of such an enum's values
  bool is_scoped = false;        // an `enum class`
};

inline const UserRecord* AsUserRecord(const Type* type) {
  const bool has_record = type->Is(Type::Kind::kStruct) || type->Is(Type::Kind::kEnum);
  return has_record && !type->record->is_builtin ? static_cast<const UserRecord*>(type->record)
                                                 : nullptr;
}

// A type or value in a template's signature that depends on its parameters. Deduction matches
// arguments against these.
struct Pattern : Record {
  enum class Kind : uint8_t {
    kParameter,  // number `index`
    kInstance,   // `of<arguments>`
    kApplied,    // `arguments[0]<the other arguments>`, where the template is a parameter
    kConst,      // `const arguments[0]`
    kArray,      // `arguments[0][arguments[1]]`
    kExpansion,  // `arguments[0]...`
    kAuto,       // `auto`
    kOpaque,     // nothing is deduced from it
  };

  Kind kind = Kind::kOpaque;
  unsigned index = 0;
  bool is_pack = false;  // of a parameter
  Symbol* of = nullptr;
  TemplateArguments arguments;
};

struct TemplateParameter {
  const Name* name = nullptr;    // may be null
  TokenIndex value_type = 0;     // where its type is written; 0 for a type parameter
  TokenIndex default_value = 0;  // 0 if there is none
  bool is_template = false;
  bool is_pack = false;
};

struct Template : Symbol {
  static constexpr Kind kKind = Kind::kTemplate;
  enum class Form : uint8_t { kFunction, kRecord, kAlias, kVariable };

  Form form = Form::kFunction;
  std::vector<TemplateParameter> parameters = {};
  TokenIndex start = 0;  // of what follows `template<...>`; 0 for a record not yet defined
  // What deduction matches: a function's parameter types, a partial specialization's arguments, or
  // those of an outside member's owner.
  TemplateArguments patterns = {};
  const Type* result_pattern = nullptr;
  bool is_static = false;
  Annotations annotations = {};   // that stand before `template`
  TokenIndex patterns_start = 0;  // of such arguments
  std::vector<Template*> specializations = {};
  std::vector<Template*> outside_members = {};  // `template<class T> void S<T>::f() {...}`
  std::map<TemplateArguments, Symbol*> instances = {};
  std::optional<uint32_t> overload = {};  // of a function in a namespace; see Request
  const Type* as_argument = nullptr;      // of a template of types
};

struct BuiltinFunction : Symbol {
  static constexpr Kind kKind = Kind::kBuiltinFunction;
  llvm::StringRef full_name;
};

struct BuiltinTemplate : Symbol {
  static constexpr Kind kKind = Kind::kBuiltinTemplate;
  enum class Form : uint8_t {
    kVector,
    kMatrix,
    kObject,
    kSpirvType,
    kSpirvOpaqueType,
    kIntegralConstant,
    kLiteral,
    kExtType,
    kExtResultId,
  };

  Form form = Form::kObject;
  const ObjectKind* object = nullptr;
  const Type* as_argument = nullptr;  // once it has been one
};

struct Heap : Symbol {
  static constexpr Kind kKind = Kind::kHeap;
  bool holds_samplers = false;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_SYMBOLS_H_
