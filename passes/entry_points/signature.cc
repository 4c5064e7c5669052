#include "passes/entry_points/signature.h"

#include <cassert>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "passes/entry_points/signature_checks.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;

// Far more than any device has; these bound the code that copies a stage's data.
constexpr uint64_t kMaxLocationsOfElement = 4096;
constexpr size_t kMaxFields = 4096;

// The sum of `of_leaf` over the scalars, vectors and matrices in a type.
uint64_t Sum(DeclaredType type, uint64_t (*of_leaf)(DeclaredType)) {
  if (type.Is(Kind::kArray)) {
    return llvm::SaturatingMultiply<uint64_t>(type.count(), Sum(type.element(), of_leaf));
  }
  if (!type.Is(Kind::kStruct)) return of_leaf(type);
  uint64_t sum = 0;
  for (const Declaration field : type.fields()) {
    sum = llvm::SaturatingAdd(sum, Sum(field.type(), of_leaf));
  }
  return sum;
}

uint64_t IndexCount(DeclaredType type) {
  return Sum(type, [](DeclaredType leaf) -> uint64_t {
    if (!leaf.Is(Kind::kMatrix)) return 1;
    return leaf.attributes().Has(Attr::kRowMajor) ? leaf.count() : leaf.columns();
  });
}

}  // namespace

bool Element::IsDistance() const {
  return IsBuiltIn() && (row->built_in == spv::BuiltIn::ClipDistance ||
                         row->built_in == spv::BuiltIn::CullDistance);
}

Declaration Element::ComputedLeaf() const {
  assert(IsComputed());
  return declaration.With(Attr::kOperation, {llvm::StringRef(RowOf(row->operation).name)})
      .With(Attr::kFirst, {0});
}

std::string Element::VariableName() const {
  return (IsOutput() ? "out.var." : "in.var.") + semantic.ToString();
}

Signature::PortId Signature::Add(Declaration declaration, Point point, unsigned vertices) {
  roots_.push_back({declaration, elements_.size()});
  Flatten(declaration, {point, vertices, nullptr, Attributes::Get(declaration.context())});
  return roots_.size() - 1;
}

void Signature::Flatten(Declaration declaration, Context context) {
  if (++fields_seen_ > kMaxFields) {
    if (!failed_) Error(declaration, "a shader's inputs and outputs have too many fields");
    return;
  }
  const std::optional<llvm::StringRef> text = declaration.attributes().String(Attr::kSemantic);
  Enclosing own = {Semantic::Parse(text.value_or("")), 0};
  own.next_index = own.semantic.index;
  if (text && context.enclosing != nullptr) {
    unit_.Warning(declaration.location(), "semantic-override",
                  "semantic '" + *text + "' is overridden by the enclosing '" +
                      context.enclosing->semantic.text + "'");
  } else if (text) {
    context.enclosing = &own;
  }
  failed_ |= !CheckModifiers(unit_, declaration, context.point);
  context.qualifiers = Inherit(declaration.attributes(), context.qualifiers);

  if (declaration.type().Is(Kind::kStruct)) {
    for (const Declaration field : declaration.type().fields()) Flatten(field, context);
  } else if (context.enclosing == nullptr) {
    Error(declaration,
          "'" + declaration.name() + "' needs a semantic, since it is " + Describe(context.point));
  } else {
    AddElement(declaration, context);
    ++context.enclosing->semantic.index;
  }
}

void Signature::AddElement(Declaration declaration, const Context& context) {
  const DeclaredType type = declaration.type();
  if (!HoldsOnlyNumbers(type)) {
    return Error(declaration,
                 "type '" + type.ToString() + "' cannot be " + Describe(context.point));
  }
  if (LocationCount(type) > kMaxLocationsOfElement) {
    return Error(declaration, "type '" + type.ToString() + "' needs more than " +
                                  llvm::Twine(kMaxLocationsOfElement) + " locations");
  }
  Enclosing& enclosing = *context.enclosing;
  const SystemValue* row = FindRow(declaration, enclosing.semantic, context.point);
  if (row == nullptr) return;
  Attributes attributes = context.qualifiers;
  // A built-in such as the position varies, whatever struct it is in.
  if ((row->built_in_at & context.point) != 0 &&
      !declaration.attributes().Has(Attr::kNoInterpolation) &&
      attributes.Has(Attr::kNoInterpolation)) {
    attributes = attributes.Without(Attr::kNoInterpolation);
  }
  elements_.push_back({declaration.WithAttributes(attributes), enclosing.semantic, context.point,
                       context.vertices, row, enclosing.next_index, IndexCount(type)});
  enclosing.next_index += elements_.back().index_count;
}

const SystemValue* Signature::FindRow(Declaration declaration, const Semantic& semantic,
                                      Point point) {
  const std::optional<llvm::StringRef> name = declaration.attributes().String(Attr::kVkBuiltIn);
  const SystemValue* row = name ? FindNamedBuiltIn(*name) : FindSystemValue(semantic, point);
  if (row == nullptr) {
    Error(declaration,
          name ? "unknown built-in '" + *name + "'"
               : "semantic '" + semantic.text + "' is not valid for " + Describe(point));
  } else if (name && (row->built_in_at & point) == 0) {
    Error(declaration, "built-in '" + *name + "' cannot be " + Describe(point));
  } else if (name && declaration.attributes().Has(Attr::kVkLocation)) {
    Error(declaration, "vk::builtin and vk::location exclude each other");
  } else {
    return row;
  }
  return nullptr;
}

Declaration Signature::Port(PortId id) const {
  assert(!failed_);
  size_t next_element = roots_[id].first_element;
  return Assemble(roots_[id].declaration, next_element);
}

Declaration Signature::Assemble(Declaration declaration, size_t& next_element) const {
  if (!declaration.type().Is(Kind::kStruct)) return elements_[next_element++].declaration;
  llvm::SmallVector<Declaration, 8> fields = declaration.type().fields();
  for (Declaration& field : fields) field = Assemble(field, next_element);
  return declaration.WithType(declaration.type().WithFields(fields));
}

void Signature::Error(Declaration at, const llvm::Twine& message) {
  unit_.Error(at.location(), message);
  failed_ = true;
}

Attributes Inherit(Attributes own, Attributes enclosing) {
  if (enclosing.Has(Attr::kPrecise) && !own.Has(Attr::kPrecise)) own = own.With(Attr::kPrecise);
  const auto is_in = [](Attributes attributes) {
    return [=](Attr modifier) { return attributes.Has(modifier); };
  };
  if (llvm::any_of(kInterpolationModifiers, is_in(own))) return own;
  for (const Attr modifier : llvm::make_filter_range(kInterpolationModifiers, is_in(enclosing))) {
    own = own.With(modifier);
  }
  return own.Has(Attr::kNoInterpolation) ? own.With(Attr::kInheritsFlat) : own;
}

DeclaredType ScalarOf(DeclaredType type) {
  type = type.Innermost();
  return type.Is(Kind::kVector) || type.Is(Kind::kMatrix) ? type.element() : type;
}

uint64_t LocationCount(DeclaredType type) {
  return Sum(type, [](DeclaredType leaf) -> uint64_t {
    llvm::Type* value = leaf.ValueType();
    llvm::Type* row = value->isArrayTy() ? value->getArrayElementType() : value;
    const bool takes_two = row->getScalarSizeInBits() == 64 && ScalarCount(row) > 2;
    return (value->isArrayTy() ? value->getArrayNumElements() : 1) * (takes_two ? 2 : 1);
  });
}

}  // namespace weft::entry_points
