#include "passes/entry_points/signature.h"

#include "llvm/ADT/StringSet.h"
#include "passes/entry_points/locations.h"
#include "passes/entry_points/stage_variables.h"
#include "pipeline/ir/attributes.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;

// Far more than any device has; these bound the code that copies a stage's data.
constexpr uint64_t kMaxLocationsOfElement = 4096;
constexpr size_t kMaxFields = 4096;

bool HoldsOnlyNumbers(DeclaredType type) {
  for (; type.Is(Kind::kArray); type = type.element()) {
    if (type.count() == 0) return false;
  }
  if (!type.Is(Kind::kStruct)) return !type.Is(Kind::kObject) && !type.Is(Kind::kVoid);
  return llvm::all_of(type.fields(),
                      [](Declaration field) { return HoldsOnlyNumbers(field.type()); });
}

}  // namespace

Signature::PortId Signature::Add(Declaration declaration, Point point, unsigned vertices) {
  roots_.push_back({declaration, elements_.size()});
  Flatten(declaration, {point, vertices, nullptr, false});
  return roots_.size() - 1;
}

// A semantic on a struct overrides those inside it, and its index counts up from field to field.
void Signature::Flatten(Declaration declaration, Context context) {
  if (++fields_seen_ > kMaxFields) {
    if (!failed_) Error(declaration, "a shader's inputs and outputs have too many fields");
    return;
  }
  const std::optional<llvm::StringRef> text = declaration.attributes().String(Attr::kSemantic);
  Semantic own = Semantic::Parse(text.value_or(""));
  if (text && context.enclosing != nullptr) {
    unit_.Warning(declaration.location(), "semantic-override",
                  "semantic '" + *text + "' is overridden by the enclosing '" +
                      context.enclosing->text + "'");
  } else if (text) {
    context.enclosing = &own;
  }
  context.uninterpolated |= declaration.attributes().Has(Attr::kNoInterpolation);

  if (declaration.type().Is(Kind::kStruct)) {
    for (const Declaration field : declaration.type().fields()) Flatten(field, context);
  } else if (context.enclosing == nullptr) {
    Error(declaration,
          "'" + declaration.name() + "' needs a semantic, since it is " + Describe(context.point));
  } else {
    AddElement(declaration, *context.enclosing, context);
    ++context.enclosing->index;
  }
}

void Signature::AddElement(Declaration declaration, const Semantic& semantic,
                           const Context& context) {
  const DeclaredType type = declaration.type();
  if (!HoldsOnlyNumbers(type)) {
    return Error(declaration,
                 "type '" + type.ToString() + "' cannot be " + Describe(context.point));
  }
  if (LocationCount(type) > kMaxLocationsOfElement) {
    return Error(declaration, "type '" + type.ToString() + "' needs more than " +
                                  llvm::Twine(kMaxLocationsOfElement) + " locations");
  }
  const SystemValue* row = nullptr;
  if (const std::optional<llvm::StringRef> name =
          declaration.attributes().String(Attr::kVkBuiltIn)) {
    row = FindNamedBuiltIn(*name);
    if (row == nullptr) return Error(declaration, "unknown built-in '" + *name + "'");
    if ((row->built_in_at & context.point) == 0) {
      return Error(declaration, "built-in '" + *name + "' cannot be " + Describe(context.point));
    }
    if (declaration.attributes().Has(Attr::kVkLocation)) {
      return Error(declaration, "vk::builtin and vk::location exclude each other");
    }
  } else if (row = FindSystemValue(semantic, context.point); row == nullptr) {
    return Error(declaration,
                 "semantic '" + semantic.text + "' is not valid for " + Describe(context.point));
  }
  elements_.push_back(
      {declaration, semantic, context.point, context.vertices, row, context.uninterpolated});
}

void Signature::CheckDuplicates() {
  llvm::StringSet<> seen;
  for (const Element& element : elements_) {
    // An input built-in may be asked for twice, and patch constants have names of their own.
    if (element.IsBuiltIn() && !element.IsOutput()) continue;
    const char* group = (element.point & (kPatchConstants | kMeshPrimitiveOut)) != 0 ? "+" : "";
    const std::string direction = element.IsOutput() ? "output" : "input";
    const std::string semantic = element.semantic.ToString();
    // Several spellings lead to one built-in.
    const std::string key = element.IsBuiltIn()
                                ? std::to_string(static_cast<unsigned>(element.row->built_in)) +
                                      " " + std::to_string(element.semantic.index)
                                : semantic;
    if (!seen.insert(direction + group + key).second) {
      Error(element.declaration, direction + " semantic '" + semantic + "' is used more than once");
    }
  }
}

bool Signature::Declare(llvm::Function& entry) {
  CheckDuplicates();
  return !failed_ && AssignLocations(unit_, elements_) &&
         DeclareStageVariables(unit_, entry, elements_);
}

Declaration Signature::Port(PortId id) const {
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

}  // namespace weft::entry_points
