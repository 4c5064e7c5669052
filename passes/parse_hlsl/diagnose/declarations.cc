// The declarations of variables and types: their names, registers and semantics.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

using enum AttributeRow::Places;
using Class = ObjectKind::Class;
using Storage = Variable::Storage;

constexpr llvm::StringLiteral kRegisterClasses = "bcistu";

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
      .Cases({"bool", "int", "float", "double", "void", "char", "short", "long"}, true)
      .Cases({"in", "out", "inout", "uniform", "shared", "snorm", "unorm", "linear"}, true)
      .Cases({"centroid", "point", "line", "triangle", "static", "signed", "register"}, true)
      .Cases({"new", "delete", "goto", "union", "try", "catch", "throw", "friend"}, true)
      .Cases({"public", "private", "protected", "virtual", "mutable", "explicit"}, true)
      .Default(false);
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

void DiagnoseOffset(Diagnoser& d, const Annotation& offset, const Type* type) {
  const int64_t component = offset.arguments[0]->integer % 16 / 4;
  const bool is_small =
      type->Is(Type::Kind::kScalar) || type->Is(Type::Kind::kVector) || type->Is(Type::Kind::kEnum);
  if (component == 0 || (is_small && component + type->components() <= 4)) return;
  d.reporter.Tolerate(offset.position, Quote(type) + " does not fit the rest of this register");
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
    if (variable.storage == Storage::kForeign &&
        (annotation.id == Attr::kRegister || annotation.id == Attr::kVkBinding) &&
        Find(variable.annotations, Attr::kVkExtStorageClass) == nullptr) {
      d.reporter.Warning(at, "ignored-attributes",
                         Quote(variable) + " is private, and takes no binding, unless " +
                             "'vk::ext_storage_class' says where it is",
                         kAdvice);
    }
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
      DiagnoseOffset(d, annotation, variable.type);
    }
  }
}

// The head of an `if` or a loop and its body are one scope, as in C++.
void DiagnoseHiding(Diagnoser& d, const Variable& variable) {
  if (!variable.scope->is_body || d.program.options.hlsl_version < 2021) return;
  if (variable.scope->parent->symbols.Find(variable.name).empty()) return;
  d.reporter.Tolerate(variable.position,
                      Quote(variable) + " hides the variable that this statement's head declares");
}

bool IsOfOneThread(const Type* type) {
  return type->IsObject(Class::kHitObject) ||
         (type->Is(Type::Kind::kObject) && type->object->IsOfNode());
}

}  // namespace

void DiagnoseName(Diagnoser& d, const Symbol& symbol) {
  if (symbol.name == nullptr || !IsReserved(symbol.name->text)) return;
  d.reporter.Tolerate(symbol.position, Quote(symbol.name->text) + " is a keyword, and no name");
}

void DiagnoseDeclaredType(Diagnoser& d, const Type* type, Position at) {
  constexpr Scalar kWidened[] = {Scalar::kMin10Float, Scalar::kMin10FloatIn16, Scalar::kMin12Int,
                                 Scalar::kMin12IntIn16};
  if (!llvm::is_contained(kWidened, type->scalar) || !type->IsNumeric()) return;
  d.reporter.Warning(at, "conversion",
                     Quote(type->plain) + " is widened to " +
                         Quote(d.program.types.WithScalar(type, Usual(type->scalar))));
}

void DiagnoseObjectType(Diagnoser& d, const Type* type, llvm::ArrayRef<TemplateArgument> arguments,
                        Position at) {
  const ObjectKind& kind = *type->object;
  const Type* element = type->element;
  if (kind.Is(Class::kRayQuery) && arguments.size() > 1 && arguments[1].value != 0) {
    RequireModel(d, 9, "a second set of flags in 'RayQuery'", at);
  } else if (kind.Is(Class::kRayQuery) && (type->count & kForceMicromaps) != 0) {
    d.reporter.Tolerate(
        at, "'RAY_FLAG_FORCE_OMM_2_STATE' needs 'RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS'");
  }
  if (element != nullptr && Contains(element, IsOfOneThread)) {
    d.reporter.Error(at, Quote(kind.name) + " holds data, and " + Quote(element) +
                             " has an object that only its thread can use");
  }
  if (element != nullptr && (kind.Is(Class::kConstantBuffer) || kind.Is(Class::kPatch) ||
                             kind.Is(Class::kStream) || kind.IsOfNode())) {
    RefuseLongVectors(d, element, Quote(kind.name), at);
  }
  if (kind.Is(Class::kConstantBuffer) && !element->Is(Type::Kind::kStruct)) {
    d.reporter.Tolerate(at, Quote(kind.name) + " holds a struct, not " + Quote(element));
  }
  if (!kind.Is(Class::kImage)) return;
  if (element->Is(Type::Kind::kMatrix) || element->Is(Type::Kind::kArray) ||
      element->Is(Type::Kind::kStruct)) {
    d.reporter.Tolerate(at, Quote(kind.name) + " holds scalars or vectors, not " + Quote(element));
  } else if (element->components() * BitWidth(element->scalar) > 128) {
    d.reporter.Tolerate(at, "a texel has at most 16 bytes, and " + Quote(element) + " has more");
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
  if (place == kOnParameter && type->IsUnbounded()) {
    DiagnoseRemoved(d, at, "parameters that are arrays without a length");
  }
  if (!uses.empty()) DiagnoseQualifiers(d, uses, type, place);
  if (!variable.annotations.empty()) DiagnoseAnnotations(d, variable, place, block != nullptr);

  if (variable.storage == Storage::kSpecialization && llvm::any_of(uses, [](const auto& use) {
        return use.word->qualifier == Qualifier::kStatic;
      })) {
    d.reporter.Tolerate(at, "a specialization constant is set from outside, so it is not 'static'");
  }
  if (place == kOnField && variable.scope->record != nullptr &&
      variable.scope->record->is_interface) {
    d.reporter.Tolerate(at, "an interface has only methods");
  }
  if (type->Is(Type::Kind::kString) && (place & (kOnField | kOnLocal)) != 0) {
    d.reporter.Extension(at, "a string as " + DescribePlace(place));
  }
  if ((variable.storage == Storage::kUniform || variable.storage == Storage::kGroupshared) &&
      Contains(type, IsOfOneThread)) {
    d.reporter.Error(
        at, Quote(variable) + " is shared, and has an object that only its thread can use");
  }
  if (variable.storage == Storage::kUniform || variable.storage == Storage::kBundle) {
    RefuseLongVectors(d, type,
                      block != nullptr ? "a constant buffer" : "a global that is not static", at);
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

void DiagnoseEnumerator(Diagnoser& d, const Variable& enumerator) {
  DiagnoseName(d, enumerator);
  const int64_t value = enumerator.initializer->integer;
  const unsigned bits = BitWidth(enumerator.type->scalar);
  if (llvm::isIntN(bits, value) || llvm::isUIntN(bits, value)) return;
  d.reporter.Warning(enumerator.position, "constant-conversion",
                     "this value does not fit the enum's " + llvm::Twine(bits) + " bits", kAdvice);
}

void DiagnoseLeakedCounter(Diagnoser& d, const Symbol& counter, const Symbol& outer) {
  d.reporter.Warning(counter.position, "for-redefinition",
                     Quote(counter) + " outlives its loop, and hides the earlier one from here on");
  d.reporter.Note(outer.position, "the earlier one is here");
}

}  // namespace weft::hlsl
