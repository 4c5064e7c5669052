// Declarations: their names, types, registers and semantics.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

using enum AttributeRow::Places;
using Class = ObjectKind::Class;
using Storage = Variable::Storage;

constexpr llvm::StringLiteral kRegisterClasses = "bcistu";

// For an entry point alone.
constexpr Attr kEntryAttributes[] = {
    Attr::kNumThreads,     Attr::kWaveSize,          Attr::kEarlyDepthStencil,
    Attr::kDomain,         Attr::kPartitioning,      Attr::kOutputTopology,
    Attr::kMaxVertexCount, Attr::kPatchConstantFunc, Attr::kOutputControlPoints,
    Attr::kInstance,       Attr::kMaxTessFactor,
};

// The letters of the registers that DXC lets a type take, the usual one first; empty for any.
std::string RegisterClassesOf(const Type* type) {
  if (type->IsNumeric()) return "cbi";
  if (!type->IsResource()) return "";
  const ObjectKind& object = *type->object;
  const bool is_unchecked =
      object.Is(Class::kAccelerationStructure) || object.Has(ObjectKind::kCombined) ||
      object.shape == ObjectKind::Shape::kSubpass ||
      (object.Has(ObjectKind::kWritable) && object.Has(ObjectKind::kMultisampled));
  if (is_unchecked) return "";
  if (object.IsTexture()) return "ts";
  return object.Is(Class::kSampler) ? "st" : std::string(1, object.register_class());
}

uint16_t PlaceOf(const Variable& variable) {
  if (variable.storage == Storage::kParameter) return kOnParameter;
  if (variable.storage == Storage::kField) return kOnField;
  return variable.scope->kind == Scope::Kind::kBlock ? kOnLocal : kOnGlobal;
}

// Words that are keywords to DXC, and names to weft.
bool IsReserved(llvm::StringRef name) {
  return llvm::StringSwitch<bool>(name)
      .Cases({"bool", "int", "half", "float", "double", "void", "char", "short", "long"}, true)
      .Cases({"in", "out", "inout", "uniform", "shared", "snorm", "unorm", "linear"}, true)
      .Cases({"centroid", "point", "line", "triangle", "static", "signed", "register"}, true)
      .Cases({"new", "delete", "goto", "union", "try", "catch", "throw", "friend"}, true)
      .Cases({"public", "private", "protected", "virtual", "mutable", "explicit"}, true)
      .Default(false);
}

void DiagnoseName(Diagnoser& d, const Symbol& symbol) {
  if (symbol.name == nullptr || !IsReserved(symbol.name->text)) return;
  d.reporter.Tolerate(symbol.position, Quote(symbol.name->text) + " is a keyword, and no name");
}

// `classes` are those of RegisterClassesOf. `what` takes the register.
void DiagnoseRegister(Diagnoser& d, const Annotation& annotation, llvm::StringRef classes,
                      llvm::function_ref<std::string()> what) {
  const llvm::StringRef letter = annotation.arguments[0]->text->text;
  if (!kRegisterClasses.contains(letter)) {
    d.reporter.Tolerate(annotation.position, "there are no " + Quote(letter) + " registers");
  } else if (!classes.empty() && !classes.contains(letter)) {
    d.reporter.Tolerate(annotation.position, what() + " takes a " + Quote(classes.take_front()) +
                                                 " register, not " + Quote(letter));
  }
}

void DiagnoseAnnotations(Diagnoser& d, const Variable& variable, uint16_t place, bool in_buffer) {
  // A member of a buffer is a field too, and a static local is a global too.
  const uint16_t also = variable.storage == Storage::kUniform       ? kOnField
                        : variable.storage == Storage::kLocalStatic ? kOnGlobal
                                                                    : place;
  DiagnosePlacement(d, variable.annotations, place | also);
  const Annotation* offset = nullptr;
  for (const Annotation& annotation : variable.annotations) {
    const Position at = annotation.position;
    if (place == kOnGlobal) DiagnoseSubject(d, annotation, variable);
    if (annotation.id == Attr::kRegister) {
      DiagnoseRegister(d, annotation, RegisterClassesOf(variable.type->Innermost()),
                       [&] { return Quote(variable.type); });
    } else if (annotation.id == Attr::kSemantic && place == kOnLocal) {
      d.reporter.Tolerate(at, "a local variable has no semantic");
    } else if (annotation.id == Attr::kPackOffset && (!in_buffer || place != kOnGlobal)) {
      d.reporter.Tolerate(at, "'packoffset' is for the members of a 'cbuffer'");
    } else if (annotation.id == Attr::kPackOffset) {
      if (offset != nullptr && offset->arguments[0]->integer != annotation.arguments[0]->integer) {
        d.reporter.Warning(at, "packoffset-override",
                           Quote(variable) + " already has a 'packoffset'");
      }
      offset = &annotation;
    }
  }
}

// The head of an `if` or a loop and its body are one scope, as in C++.
void DiagnoseHiding(Diagnoser& d, const Variable& variable) {
  if (!variable.scope->is_body || d.program.options.hlsl_version < 2021) return;
  if (!variable.scope->parent->symbols.contains(variable.name)) return;
  d.reporter.Tolerate(variable.position,
                      Quote(variable) + " hides the variable that this statement's head declares");
}

void DiagnoseOperatorName(Diagnoser& d, const Function& function) {
  llvm::StringRef symbol = function.name->text;
  if (!symbol.consume_front("operator") || symbol.empty() || symbol.front() == '_' ||
      !llvm::isPunct(symbol.front())) {
    return;
  }
  const bool compares = llvm::is_contained({"==", "!=", "<=", ">="}, symbol);
  if (function.object == nullptr) {
    d.reporter.Tolerate(function.position, "only a method can overload an operator, so " +
                                               Quote(function) + " is never used as one");
  } else if (d.program.options.hlsl_version < 2021) {
    d.reporter.Extension(function.position, "an overloaded operator before HLSL 2021");
  } else if (symbol == "++" || symbol == "--" || (symbol.ends_with("=") && !compares)) {
    d.reporter.Extension(function.position, "an overload of " + Quote(symbol));
  }
}

void DiagnoseDefaults(Diagnoser& d, const Function& function, const Function& earlier) {
  bool after_default = false;
  for (const auto [old, fresh] : llvm::zip_equal(earlier.parameters, function.parameters)) {
    if (old != fresh && old->has_default() && fresh->has_default()) {
      d.reporter.Tolerate(fresh->position, "this parameter already has a default");
    }
    const bool has_default = old->has_default() || fresh->has_default();
    if (after_default && !has_default) {
      return d.reporter.Tolerate(fresh->position,
                                 "this parameter needs a default, as the one before it has");
    }
    after_default = has_default;
  }
}

void DiagnoseStage(Diagnoser& d, const Function& function) {
  const Options& options = d.program.options;
  const Stage profile = options.stage.value_or(Stage::kLibrary);
  llvm::StringRef stage;
  if (profile != Stage::kLibrary && QualifiedName(function) == options.entry) {
    stage = RowOf(profile).name;
  }
  for (const Annotation& annotation : function.annotations) {
    if (annotation.id != Attr::kShader) continue;
    const llvm::StringRef named = annotation.arguments[0]->text->text;
    if (stage.empty()) stage = named;
    if (named.equals_insensitive(stage)) continue;
    d.reporter.Tolerate(annotation.position,
                        "the stage of " + Quote(function) + " is already " + Quote(stage));
  }
  if (!stage.empty() || profile != Stage::kLibrary) return;
  for (const Annotation& annotation : function.annotations) {
    if (!llvm::is_contained(kEntryAttributes, annotation.id)) continue;
    d.reporter.Warning(
        annotation.position, "misplaced-attributes",
        Quote(annotation) + " is ignored, since " + Quote(function) + " has no 'shader' attribute");
  }
}

}  // namespace

void DiagnoseTypeName(Diagnoser& d, const TypeSymbol& named, Position at) {
  constexpr Scalar kWidened[] = {Scalar::kMin10Float, Scalar::kMin10FloatIn16, Scalar::kMin12Int,
                                 Scalar::kMin12IntIn16};
  const Type* type = named.type;
  if (named.position != Position::kNone || !llvm::is_contained(kWidened, type->scalar)) return;
  d.reporter.Warning(at, "conversion",
                     Quote(named.name->text) + " is widened to " +
                         Quote(d.program.types.WithScalar(type, Usual(type->scalar))));
}

void DiagnoseObjectType(Diagnoser& d, const Type* type, llvm::ArrayRef<TemplateArgument> arguments,
                        Position at) {
  const ObjectKind& kind = *type->object;
  const Type* element = type->element;
  if (kind.Is(Class::kRayQuery) && arguments.size() > 1 && arguments[1].value != 0) {
    RequireModel(d, 9, "a second set of flags in 'RayQuery'", at);
  }
  if (kind.Is(Class::kConstantBuffer) && !element->Is(Type::Kind::kStruct)) {
    d.reporter.Tolerate(at, Quote(kind.name) + " holds a struct, not " + Quote(element));
  }
  if (!kind.Is(Class::kImage)) return;
  if (element->Is(Type::Kind::kMatrix) || element->Is(Type::Kind::kArray) ||
      element->Is(Type::Kind::kStruct)) {
    d.reporter.Tolerate(at, Quote(kind.name) + " holds scalars or vectors, not " + Quote(element));
  } else if (arguments.empty() && kind.shape != ObjectKind::Shape::kSubpass &&
             !kind.Has(ObjectKind::kCombined) &&
             kind.Has(ObjectKind::kWritable | ObjectKind::kMultisampled)) {
    d.reporter.Tolerate(at,
                        Quote(kind.name) + " must name its element type; this is " + Quote(type));
  }
}

void DiagnoseVariable(Diagnoser& d, const Variable& variable, llvm::ArrayRef<QualifierUse> uses,
                      const BufferBlock* block) {
  const Type* type = variable.type;
  if (type->Is(Type::Kind::kError)) return;
  const Position at = variable.position;
  const uint16_t place = PlaceOf(variable);
  DiagnoseName(d, variable);
  if (place == kOnLocal) DiagnoseHiding(d, variable);
  if (!uses.empty()) DiagnoseQualifiers(d, uses, type, place);
  if (!variable.annotations.empty()) DiagnoseAnnotations(d, variable, place, block != nullptr);

  if (variable.storage == Storage::kSpecialization && llvm::any_of(uses, [](const auto& use) {
        return use.word->qualifier == Qualifier::kStatic;
      })) {
    d.reporter.Tolerate(at, "a specialization constant is set from outside, so it is not 'static'");
  }
  const ObjectKind* object = type->Innermost()->object;
  if (object == nullptr) return;
  if (object->Is(Class::kStream) && place == kOnParameter && variable.passing != Passing::kInOut) {
    d.reporter.Tolerate(at, "a stream must be an 'inout' parameter");
  }
  if (object->shape == ObjectKind::Shape::kSubpass && variable.storage == Storage::kStatic) {
    d.reporter.Tolerate(at, "a subpass input cannot be static");
  }
}

void DiagnoseBufferBlock(Diagnoser& d, const BufferBlock& block) {
  const Variable& variable = *block.variable;
  DiagnoseVariable(d, variable, {}, nullptr);
  const Annotation* slot = Find(variable.annotations, Attr::kRegister);
  if (slot != nullptr && kRegisterClasses.contains(slot->arguments[0]->text->text)) {
    DiagnoseRegister(d, *slot, block.is_texture ? "t" : "b",
                     [&] { return block.is_texture ? "a 'tbuffer'" : "a 'cbuffer'"; });
  }
  const size_t placed = llvm::count_if(block.record.fields, [](const Field& field) {
    return Find(field.declaration->annotations, Attr::kPackOffset) != nullptr;
  });
  if (placed != 0 && placed != block.record.fields.size()) {
    d.reporter.Warning(variable.position, "packoffset-mix",
                       "only some members of " + Quote(variable) + " have a 'packoffset'");
  }
}

void DiagnoseFunction(Diagnoser& d, const Function& function, const Function* earlier,
                      const Scope& owner) {
  DiagnoseOperatorName(d, function);
  DiagnoseDefaults(d, function, earlier != nullptr ? *earlier : function);
  if (earlier == nullptr && owner.record != nullptr && !owner.record->is_being_defined) {
    d.reporter.Tolerate(function.position, Quote(owner.record->type) + " declares no such method");
  }
  if (function.annotations.empty()) return;
  DiagnosePlacement(d, function.annotations, kOnFunction);
  if (earlier == nullptr) DiagnoseStage(d, function);
}

void DiagnoseLeakedCounter(Diagnoser& d, const Symbol& counter, const Symbol& outer) {
  d.reporter.Warning(counter.position, "for-redefinition",
                     Quote(counter) + " outlives its loop, and hides the earlier one from here on");
  d.reporter.Note(outer.position, "the earlier one is here");
}

}  // namespace weft::hlsl
