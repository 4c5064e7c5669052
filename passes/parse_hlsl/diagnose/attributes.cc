// Attributes, against their rows in pipeline/ir/attributes.def.

#include <algorithm>
#include <bit>
#include <cmath>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"
#include "pipeline/support/near_name.h"

namespace weft::hlsl {
namespace {

using enum AttributeRow::Places;

constexpr uint16_t kOnStatement = kOnIf | kOnSwitch | kOnLoop;

constexpr std::pair<uint16_t, llvm::StringLiteral> kPlaceNames[] = {
    {kOnLocal, "a local variable"},
    {kOnGlobal, "a global"},
    {kOnParameter, "a parameter"},
    {kOnField, "a field"},
    {kOnFunction, "a function"},
    {kOnType, "a type"},
    {kOnIf, "an 'if'"},
    {kOnSwitch, "a 'switch'"},
    {kOnLoop, "a loop"},
};

// DXC knows these from C++. They have no row, since they change nothing here.
constexpr llvm::StringLiteral kKnownToDxc[] = {"carries_dependency", "clang::fallthrough",
                                               "deprecated", "nodiscard", "noreturn"};

constexpr std::pair<Attr, Attr> kContradictions[] = {
    {Attr::kUnroll, Attr::kLoop},
    {Attr::kUnroll, Attr::kFastOpt},
    {Attr::kVkPushConstant, Attr::kVkBinding},
    {Attr::kVkShaderRecordExt, Attr::kVkBinding},
    {Attr::kVkShaderRecordNv, Attr::kVkBinding},
    {Attr::kVkExtBuiltInInput, Attr::kVkExtBuiltInOutput},
    {Attr::kVkBuiltIn, Attr::kVkLocation},
};

// A declaration has one of each.
constexpr Attr kSingular[] = {Attr::kNumThreads, Attr::kWaveSize, Attr::kVkBinding,
                              Attr::kVkLocation, Attr::kVkOffset};

// Of the folded arguments of attributes.
bool AreEqual(const Expr* a, const Expr* b) {
  return !a->Is(Expr::Kind::kInteger) || !b->Is(Expr::Kind::kInteger) || a->integer == b->integer;
}

std::string DescribePlaces(uint16_t places) {
  llvm::SmallVector<llvm::StringRef> names;
  for (const auto& [place, name] : kPlaceNames) {
    if ((places & place) != 0) names.push_back(name);
  }
  const llvm::StringRef last = names.pop_back_val();
  return llvm::join(names, ", ") + (names.empty() ? "" : " or ") + last.str();
}

void ReportUnknown(Diagnoser& d, llvm::StringRef name, Position at) {
  if (llvm::is_contained(kKnownToDxc, name)) return;
  llvm::SmallVector<llvm::StringRef, 128> names;
  for (const AttributeRow& row : AttributeTable()) {
    if (row.IsWritten()) names.push_back(row.name);
  }
  const std::string in_vulkan = "vk::" + name.str();
  const std::string near = llvm::is_contained(names, in_vulkan)
                               ? "; did you mean " + Quote(in_vulkan) + "?"
                               : DidYouMean(name, names);
  // One in a namespace of the user's is likely for a script.
  const bool is_users = name.contains("::") && !name.starts_with("vk::") && near.empty();
  // DXC takes some qualifiers in brackets too.
  const bool is_qualifier = d.program.names.Get(name)->qualifier != Qualifier::kNone;
  d.reporter.Warning(at, "unknown-attributes", "unknown attribute " + Quote(name) + near,
                     {.is_advice = is_users || is_qualifier});
}

std::string CountOf(size_t arguments) {
  if (arguments == 0) return "no arguments";
  return std::to_string(arguments) + (arguments == 1 ? " argument" : " arguments");
}

// What the argument must be, if it is not. `letter` is one of AttributeRow::arguments.
const char* UnmetKind(char letter, const Expr& argument) {
  const bool is_string = argument.Is(Expr::Kind::kString);
  if (letter == '*') return nullptr;
  if (letter == 's') return is_string ? nullptr : "a string";
  if (letter == 'c') return is_string ? "a number" : nullptr;
  const bool has_fraction =
      argument.Is(Expr::Kind::kReal) && std::trunc(argument.real) != argument.real;
  return is_string || has_fraction ? "an integer" : nullptr;
}

// On an entry point it is an error later.
void DiagnoseStageName(Diagnoser& d, const Expr& argument) {
  const std::string name = argument.text->text.lower();
  if (d.program.options.stage == Stage::kLibrary || name == "node" ||
      FindStage(&StageRow::name, name))
    return;
  d.reporter.Tolerate(argument.position, Quote(argument.text->text) + " is no stage");
}

void DiagnoseWaveSize(Diagnoser& d, llvm::ArrayRef<Expr*> arguments, Position at) {
  llvm::SmallVector<uint64_t, 3> sizes;
  for (const Expr* argument : arguments) {
    const uint64_t size = sizes.emplace_back(IntegerOf(d, *argument).value_or(4));
    if (std::has_single_bit(size) && size >= 4 && size <= 128) continue;
    return d.reporter.Tolerate(argument->position, "a wave's size is a power of two from 4 to 128");
  }
  if (sizes.size() > 1 && sizes[0] >= sizes[1]) {
    d.reporter.Tolerate(at, "the least size of a wave must be below the greatest");
  } else if (sizes.size() > 2 && (sizes[2] < sizes[0] || sizes[2] > sizes[1])) {
    d.reporter.Tolerate(at, "the preferred size of a wave must be in its range");
  }
}

}  // namespace

llvm::StringRef DescribePlace(uint16_t place) {
  return llvm::find_if(kPlaceNames, [&](const auto& row) { return (row.first & place) != 0; })
      ->second;
}

std::optional<size_t> DiagnoseAttribute(Diagnoser& d, const AttributeRow* row, llvm::StringRef name,
                                        llvm::ArrayRef<Expr*> arguments, Position at) {
  if (row == nullptr) {
    ReportUnknown(d, name, at);
    return arguments.size();
  }
  // A hint can be done without.
  const auto refuse = [&](Position where, const llvm::Twine& message) {
    if ((row->places & kOnStatement) != 0 || row->meaning.empty()) {
      d.reporter.Warning(where, "attribute-type", message);
    } else {
      d.reporter.Error(where, message);
    }
    return std::nullopt;
  };
  const unsigned required = row->RequiredArguments();
  if (arguments.size() < required) {
    return refuse(at, Quote(name) + " takes " +
                          (row->ArgumentAt(required) != 0 ? "at least " : "") + CountOf(required));
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Expr& argument = *arguments[index];
    const char letter = row->ArgumentAt(index);
    if (letter == 0) {
      d.reporter.Tolerate(argument.position, Quote(name) + " takes " +
                                                 (index > required ? "at most " : "") +
                                                 CountOf(index) + "; the rest are ignored");
      arguments = arguments.take_front(index);
    } else if (const char* kind = UnmetKind(letter, argument)) {
      return refuse(argument.position, "this argument of " + Quote(name) + " must be " + kind);
    }
  }
  if (row->id == Attr::kShader) DiagnoseStageName(d, *arguments[0]);
  if (row->id == Attr::kWaveSize) DiagnoseWaveSize(d, arguments, at);
  if (row->id == Attr::kUnroll && !arguments.empty() &&
      IntegerOf(d, *arguments[0]).value_or(0) < 0) {
    d.reporter.Warning(arguments[0]->position, "attribute-type",
                       "a loop cannot be unrolled a negative number of times");
  }
  return arguments.size();
}

void DiagnosePlacement(Diagnoser& d, Annotations annotations, uint16_t place) {
  const bool on_statement = place == 0 || (place & kOnStatement) != 0;
  for (const Annotation& annotation : annotations) {
    const AttributeRow& row = RowOf(annotation.id);
    // DiagnoseQualifiers sees the modifiers of variables and functions.
    const bool is_seen = row.origin == AttributeRow::kModifier && place != kOnType;
    if (!row.IsWritten() || is_seen || (row.places & place) != 0) continue;
    const std::string message =
        Quote(annotation) + " is ignored here: it is for " + DescribePlaces(row.places);
    if ((row.places & kOnStatement) != 0 && on_statement) {
      d.reporter.Warning(annotation.position, "attribute-statement", message);
    } else {
      d.reporter.Warning(annotation.position, "ignored-attributes", message, kAdvice);
    }
  }
  if (annotations.size() < 2) return;
  for (const Attr id : kSingular) {
    const Annotation* first = Find(annotations, id);
    const Annotation* second =
        first != nullptr ? Find({first + 1, annotations.end()}, id) : nullptr;
    if (second == nullptr || llvm::equal(first->arguments, second->arguments, AreEqual)) continue;
    d.reporter.Warning(second->position, "ignored-attributes",
                       Quote(*first) + " is given twice, with different arguments", kAdvice);
  }
  for (const auto& [one, other] : kContradictions) {
    const Annotation* first = Find(annotations, one);
    const Annotation* second = first != nullptr ? Find(annotations, other) : nullptr;
    if (second == nullptr) continue;
    d.reporter.Tolerate(std::max(first, second)->position,
                        Quote(*first) + " and " + Quote(*second) + " exclude each other");
  }
}

void DiagnoseSubject(Diagnoser& d, const Annotation& annotation, const Variable& variable) {
  using Class = ObjectKind::Class;
  const Type* type = variable.type;
  const Type* inner = type->Innermost();
  const ObjectKind* object = inner->object;
  const bool is_block = variable.block != nullptr && variable.block->variable == &variable;
  const bool holds_struct = type->Is(Type::Kind::kStruct) || type->IsObject(Class::kConstantBuffer);
  const bool is_private = variable.storage == Variable::Storage::kStatic || variable.is_groupshared;
  if (is_private && (annotation.id == Attr::kVkBinding || annotation.id == Attr::kVkPushConstant)) {
    d.reporter.Warning(
        annotation.position, "ignored-attributes",
        Quote(annotation) + " is ignored, since the application cannot see " + Quote(variable),
        kAdvice);
    return;
  }
  const auto require = [&](bool holds, const char* subject) {
    if (!holds) d.reporter.Tolerate(annotation.position, Quote(annotation) + " is for " + subject);
  };
  switch (annotation.id) {
    case Attr::kVkBinding:
      return require(variable.storage != Variable::Storage::kUniform,
                     "a resource or a 'cbuffer', and not for a member of one");
    case Attr::kVkCounterBinding:
      return require(
          inner->IsObject(Class::kStructuredBuffer) && object->Has(ObjectKind::kWritable),
          "a structured buffer that has a counter");
    case Attr::kVkPushConstant:
      return require(holds_struct && !is_block, "a global of struct type");
    case Attr::kVkShaderRecordExt:
    case Attr::kVkShaderRecordNv:
      return require(holds_struct, "a constant buffer or a global of struct type");
    case Attr::kVkCombinedImageSampler:
      return require(inner->IsObject(Class::kImage) || inner->IsObject(Class::kSampler),
                     "a texture or a sampler");
    case Attr::kVkImageFormat:
      return require(inner->IsObject(Class::kImage), "a texture or a typed buffer");
    case Attr::kVkInputAttachmentIndex:
      return require(object != nullptr && object->shape == ObjectKind::Shape::kSubpass,
                     "a subpass input");
    case Attr::kVkExtBuiltInInput:
      return require(variable.is_const, "a 'static const' variable");
    default:
      return;
  }
}

}  // namespace weft::hlsl
