// What the source declared and LLVM's types forget: signedness, matrices, names, semantics,
// bindings and offsets. It travels as `!weft.decl` metadata on globals and functions, so it prints
// with the module. These classes are immutable views of uniqued nodes: they are cheap to copy,
// compare by identity, and every "change" returns a new one. attributes.def lists the attributes.

#ifndef PIPELINE_IR_DECLARATION_H_
#define PIPELINE_IR_DECLARATION_H_

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/GlobalObject.h"
#include "llvm/IR/Metadata.h"
#include "pipeline/ir/location.h"

namespace weft {

enum class Attr : uint8_t;  // in attributes.h
struct ObjectKind;
class Declaration;
class DeclaredType;

// The common part of the views below.
class MetadataView {
 public:
  explicit MetadataView(llvm::MDNode* node) : node_(node) {}

  llvm::MDNode* node() const { return node_; }
  llvm::LLVMContext& context() const { return node_->getContext(); }
  bool operator==(const MetadataView&) const = default;

 private:
  llvm::MDNode* node_;
};

// An argument of an attribute under construction: an integer or enumerator, a string, a constant
// or a declared type.
class AttributeArgument {
 public:
  // NOLINTBEGIN(google-explicit-constructor): arguments are written as braced lists.
  template <typename T>
    requires std::integral<T> || std::is_enum_v<T>
  AttributeArgument(T number) : value_(static_cast<int64_t>(number)) {}
  AttributeArgument(llvm::StringRef text) : value_(text) {}
  AttributeArgument(const char* text) : value_(llvm::StringRef(text)) {}
  AttributeArgument(llvm::Constant* constant) : value_(llvm::ConstantAsMetadata::get(constant)) {}
  AttributeArgument(MetadataView view) : value_(view.node()) {}
  // NOLINTEND(google-explicit-constructor)

  llvm::Metadata* ToMetadata(llvm::LLVMContext& context) const;

 private:
  std::variant<int64_t, llvm::StringRef, llvm::Metadata*> value_;
};

// A name with arguments, such as `register("t", 1, 0)`. Asking for an argument that is missing or
// of another kind gives nothing, so that attributes written by users need no separate check.
class Attribute : public MetadataView {
 public:
  using MetadataView::MetadataView;
  static Attribute Get(llvm::LLVMContext& context, Attr id,
                       llvm::ArrayRef<AttributeArgument> arguments = {});

  bool Is(Attr id) const;
  bool IsAnyOf(std::initializer_list<Attr> ids) const;
  llvm::StringRef name() const;
  unsigned size() const { return node()->getNumOperands() - 1; }
  std::optional<int64_t> Int(unsigned index = 0) const;
  std::optional<llvm::StringRef> String(unsigned index = 0) const;
  std::optional<DeclaredType> Type(unsigned index = 0) const;
  llvm::Constant* Constant(unsigned index = 0) const;
};

// An ordered list of attributes; one may repeat.
class Attributes : public MetadataView {
 public:
  using MetadataView::MetadataView;
  static Attributes Get(llvm::LLVMContext& context, llvm::ArrayRef<Attribute> attributes = {});

  llvm::SmallVector<Attribute, 4> All() const;
  llvm::SmallVector<Attribute, 4> All(Attr id) const;
  std::optional<Attribute> Find(Attr id) const;
  bool Has(Attr id) const { return Find(id).has_value(); }
  // The first argument of the first such attribute.
  std::optional<int64_t> Int(Attr id) const;
  std::optional<llvm::StringRef> String(Attr id) const;

  Attributes With(Attribute attribute) const;
  Attributes With(Attr id, llvm::ArrayRef<AttributeArgument> arguments = {}) const;
  Attributes Without(Attr id) const;
};

class DeclaredType : public MetadataView {
 public:
  enum class Kind : uint8_t {
    kVoid,
    kBool,
    kInt,
    kUint,
    kFloat,
    kVector,   // count() components, one included
    kMatrix,   // HLSL's floatRxC: count() rows of columns() scalars, ones included
    kArray,    // count() is 0 when unbounded
    kStruct,   // name() and fields()
    kObject,   // object(), element() (maybe void) and count() (maybe 0)
    kPointer,  // a buffer device address; count() is the alignment of element(), or 0
    kSpirv,    // any SPIR-V type; see instruction()
  };

  using MetadataView::MetadataView;
  static DeclaredType Scalar(llvm::LLVMContext& context, Kind kind, unsigned width = 32);
  static DeclaredType Vector(DeclaredType element, unsigned count);
  static DeclaredType Matrix(DeclaredType element, unsigned rows, unsigned columns);
  static DeclaredType Array(DeclaredType element, unsigned count);
  static DeclaredType Struct(llvm::LLVMContext& context, llvm::StringRef name,
                             llvm::ArrayRef<Declaration> fields);
  static DeclaredType Object(const ObjectKind& kind, DeclaredType element, unsigned count = 0);
  static DeclaredType Pointer(DeclaredType pointee, unsigned alignment);
  static DeclaredType Spirv(llvm::LLVMContext& context, unsigned opcode,
                            llvm::ArrayRef<AttributeArgument> operands = {});

  Kind kind() const;
  bool Is(Kind wanted) const { return kind() == wanted; }
  bool IsScalar() const { return kind() >= Kind::kBool && kind() <= Kind::kFloat; }
  unsigned width() const { return count(); }  // of a scalar, in bits
  unsigned count() const;
  unsigned columns() const;
  DeclaredType element() const;
  llvm::StringRef name() const;
  const ObjectKind* object() const;         // null for any other kind of type
  Declaration field(unsigned index) const;  // a struct has count() of them
  llvm::SmallVector<Declaration, 8> fields() const;

  // For kSpirv, whose opcode is count(): the operands, as the arguments of an attribute. An
  // integer is a literal, a type is a type id, and ("constant", C) nested is the id of a constant.
  Attribute instruction() const;

  Attributes attributes() const;
  DeclaredType WithAttributes(Attributes attributes) const;
  DeclaredType WithElement(DeclaredType element) const;
  DeclaredType WithFields(llvm::ArrayRef<Declaration> fields) const;

  // The type without the arrays around it.
  DeclaredType Innermost() const;
  // The LLVM type of a value of this type, as docs/ir.md maps them.
  llvm::Type* ValueType() const;
  // As HLSL spells it.
  std::string ToString() const;
};

// A global, a function (whose type is its result), a parameter or a field.
class Declaration : public MetadataView {
 public:
  using MetadataView::MetadataView;
  static Declaration Get(llvm::StringRef name, DeclaredType type, Attributes attributes,
                         const Location& location = {},
                         llvm::ArrayRef<Declaration> parameters = {});
  static std::optional<Declaration> Of(const llvm::GlobalObject& global);
  void AttachTo(llvm::GlobalObject& global) const;

  llvm::StringRef name() const;
  DeclaredType type() const;
  Attributes attributes() const;
  Location location() const;
  llvm::SmallVector<Declaration, 8> parameters() const;

  Declaration WithType(DeclaredType type) const;
  Declaration WithAttributes(Attributes attributes) const;
  Declaration With(DeclaredType type, Attributes attributes) const;
  Declaration With(Attr id, llvm::ArrayRef<AttributeArgument> arguments = {}) const;
};

// Whether `node` has the shape of a declaration throughout. The views assume it, so whoever reads
// a module from text checks it first.
bool IsWellFormedDeclaration(const llvm::MDNode* node);

inline constexpr llvm::StringLiteral kDeclarationMetadata = "weft.decl";

}  // namespace weft

#endif  // PIPELINE_IR_DECLARATION_H_
