#include "passes/entry_points/stage_variables.h"

#include <array>
#include <map>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "passes/entry_points/locations.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using Kind = DeclaredType::Kind;

constexpr Points kInterpolated = kPixelIn | kVertexOut | kMeshVertexOut | kMeshPrimitiveOut;

constexpr std::array<std::pair<Attr, Decoration>, 4> kInterpolations = {{
    {Attr::kNoInterpolation, Decoration::Flat},
    {Attr::kNoPerspective, Decoration::NoPerspective},
    {Attr::kCentroid, Decoration::Centroid},
    {Attr::kSample, Decoration::Sample},
}};

DeclaredType ScalarOf(DeclaredType type) {
  type = type.Innermost();
  return type.Is(Kind::kVector) || type.Is(Kind::kMatrix) ? type.element() : type;
}

DeclaredType WithoutBools(DeclaredType type) {
  if (type.Is(Kind::kBool)) return DeclaredType::Scalar(type.context(), Kind::kUint);
  if (type.Is(Kind::kStruct)) {
    llvm::SmallVector<Declaration, 8> fields = type.fields();
    for (Declaration& field : fields) field = field.WithType(WithoutBools(field.type()));
    return type.WithFields(fields);
  }
  const bool has_parts = type.Is(Kind::kVector) || type.Is(Kind::kMatrix) || type.Is(Kind::kArray);
  return has_parts ? type.WithElement(WithoutBools(type.element())) : type;
}

// Vulkan interpolates nothing but floats of up to 32 bits.
bool MustBeFlat(DeclaredType type) {
  const DeclaredType scalar = ScalarOf(type);
  if (scalar.Is(Kind::kStruct)) {
    return llvm::any_of(scalar.fields(), [](Declaration f) { return MustBeFlat(f.type()); });
  }
  return !scalar.Is(Kind::kFloat) || scalar.width() == 64;
}

bool IsDistance(const Element& element) {
  return element.IsBuiltIn() && (element.row->built_in == BuiltIn::ClipDistance ||
                                 element.row->built_in == BuiltIn::CullDistance);
}

bool IsTessellationFactor(const Element& element) {
  return element.row->built_in_at == kPatchConstants;
}

// Where an element starts in its built-in: SV_TessFactor2 is the third factor.
uint64_t FirstScalar(const Element& element) {
  return IsTessellationFactor(element) ? element.semantic.index : 0;
}

class Declarer {
 public:
  Declarer(Unit& unit, llvm::Function& entry) : unit_(unit), entry_(entry) {}

  bool Run(llvm::MutableArrayRef<Element> elements) {
    if (!llvm::all_of(elements, [&](const Element& e) { return Check(e); })) return false;
    DeclareDistances(elements);
    for (Element& element : elements) {
      if (IsDistance(element)) continue;
      element.declaration =
          element.IsBuiltIn()
              ? DeclareBuiltIn(element)
              : DeclareLocated(element, element.declaration.type(), element.location);
    }
    return true;
  }

 private:
  bool Fail(const Element& element, const llvm::Twine& message) {
    unit_.Error(element.declaration.location(), message);
    return false;
  }

  bool Check(const Element& element) {
    const DeclaredType type = element.declaration.type();
    const Attributes attributes = element.declaration.attributes();
    if (element.point == kPixelIn && ScalarOf(type).IsScalar() &&
        !ScalarOf(type).Is(Kind::kFloat) &&
        (attributes.Has(Attr::kLinear) || attributes.Has(Attr::kCentroid) ||
         attributes.Has(Attr::kSample) || attributes.Has(Attr::kNoPerspective))) {
      return Fail(element, "'" + element.declaration.name() + "' has type '" + type.ToString() +
                               "', which allows no interpolation but 'nointerpolation'");
    }
    return !element.IsBuiltIn() || CheckBuiltIn(element);
  }

  bool CheckBuiltIn(const Element& element) {
    const DeclaredType type = element.declaration.type();
    const DeclaredType wanted = TypeOf(element.row->shape, type);
    const uint64_t count = ScalarCount(type.ValueType());
    const uint64_t wanted_count = ScalarCount(wanted.ValueType());
    const bool must_be_whole = element.row->built_in == BuiltIn::Position && element.IsOutput();
    if (!ScalarOf(type).IsScalar() || FirstScalar(element) + count > wanted_count ||
        (must_be_whole && (count != wanted_count || !ScalarOf(type).Is(Kind::kFloat)))) {
      return Fail(element, element.row->name + " has type '" + wanted.ToString() + "', not '" +
                               type.ToString() + "'");
    }
    if (element.IsOutput() && element.semantic.Is(element.row->name) &&
        element.semantic.index != 0 && !IsDistance(element) && !IsTessellationFactor(element)) {
      return Fail(element, element.row->name + " takes no index");
    }
    if (IsDistance(element) && !ScalarOf(type).Is(Kind::kFloat)) {
      return Fail(element, element.row->name + " holds floats, not '" + type.ToString() + "'");
    }
    if (element.row->built_in == BuiltIn::BaryCoordKHR &&
        (element.semantic.index > 1 ||
         element.declaration.attributes().Has(Attr::kNoInterpolation))) {
      return Fail(element, "SV_Barycentrics must be interpolated, and have the index 0 or 1");
    }
    return true;
  }

  // What a variable takes from its element, apart from its place.
  Attributes Qualifiers(const Element& element) const {
    const Attributes source = element.declaration.attributes();
    Attributes result = Decorated(Attributes::Get(entry_.getContext()), Decoration::UserSemantic,
                                  {llvm::StringRef(element.semantic.ToString())});
    for (const Attribute attribute : LowerInlineSpirvAttributes(source).All()) {
      if (attribute.IsAnyOf(
              {Attr::kDecorate, Attr::kDecorateId, Attr::kCapability, Attr::kExtension})) {
        result = result.With(attribute);
      }
    }
    const bool is_patch = !element.IsBuiltIn() || IsTessellationFactor(element);
    if ((element.point & kPatchConstants) != 0 && is_patch) {
      result = Decorated(result, Decoration::Patch);
    }
    if (element.point == kMeshPrimitiveOut) result = Decorated(result, Decoration::PerPrimitiveEXT);
    if ((element.point & kInterpolated) == 0 || IsDistance(element)) return result;

    const DeclaredType type = element.declaration.type();
    if (MustBeFlat(element.IsBuiltIn() ? TypeOf(element.row->shape, type) : type)) {
      return Decorated(result, Decoration::Flat);
    }
    for (const auto& [name, decoration] : kInterpolations) {
      const bool is_implied =
          element.row->built_in == BuiltIn::BaryCoordKHR && decoration == Decoration::NoPerspective;
      if (source.Has(name) && !is_implied) result = Decorated(result, decoration);
    }
    return result;
  }

  llvm::GlobalVariable* Add(const Element& element, DeclaredType type, Attributes attributes) {
    const std::string name =
        (element.IsOutput() ? "out.var." : "in.var.") + element.semantic.ToString();
    if (element.vertices != 0) type = DeclaredType::Array(type, element.vertices);
    llvm::GlobalVariable* variable = AddVariable(
        *unit_.ir, Declaration::Get(name, type, attributes, element.declaration.location()),
        element.IsOutput() ? spv::StorageClass::Output : spv::StorageClass::Input);
    // The next stage may read an output that this one never writes.
    if (element.IsOutput() || unit_.options.preserve_interface) {
      SetAttributes(entry_, AttributesOf(entry_).With(Attr::kInterface, {variable}));
    }
    return variable;
  }

  llvm::GlobalVariable* BuiltInVariable(const Element& element, BuiltIn built_in,
                                        DeclaredType type) {
    llvm::GlobalVariable*& variable = built_ins_[{built_in, element.IsOutput()}];
    if (variable == nullptr) {
      variable =
          Add(element, type, Decorated(Qualifiers(element), Decoration::BuiltIn, {built_in}));
    }
    return variable;
  }

  // All of SV_ClipDistance0, 1, ... share one array, in the order of their indices.
  void DeclareDistances(llvm::MutableArrayRef<Element> elements) {
    std::map<std::pair<BuiltIn, bool>, llvm::SmallVector<Element*, 2>> groups;
    for (Element& element : elements) {
      if (IsDistance(element))
        groups[{element.row->built_in, element.IsOutput()}].push_back(&element);
    }
    for (auto& [key, group] : groups) {
      llvm::stable_sort(group, [](const Element* a, const Element* b) {
        return a->semantic.index < b->semantic.index;
      });
      uint64_t total = 0;
      for (Element* element : group) {
        element->declaration = element->declaration.With(Attr::kFirst, {total});
        total += ScalarCount(element->declaration.type().ValueType());
      }
      Element whole = *group.front();
      if (group.size() > 1) whole.semantic = Semantic::Parse(whole.row->name);
      llvm::GlobalVariable* variable = BuiltInVariable(
          whole, key.first,
          DeclaredType::Array(DeclaredType::Scalar(entry_.getContext(), Kind::kFloat), total));
      for (Element* element : group) {
        element->declaration = element->declaration.With(Attr::kVariable, {variable});
      }
    }
  }

  Declaration DeclareBuiltIn(const Element& element) {
    const Options& options = unit_.options;
    Declaration leaf = element.declaration;
    if (element.row->operation != IrOp::kNone) {
      return leaf.With(Attr::kOperation, {llvm::StringRef(RowOf(element.row->operation).name)})
          .With(Attr::kFirst, {0});
    }
    BuiltIn built_in = element.row->built_in;
    // A pixel shader may share the struct of the stage before, but cannot read all that it wrote.
    if (built_in == BuiltIn::Max || (built_in == BuiltIn::PointSize && element.point == kPixelIn)) {
      return leaf;
    }
    if (built_in == BuiltIn::BaryCoordKHR && leaf.attributes().Has(Attr::kNoPerspective)) {
      built_in = BuiltIn::BaryCoordNoPerspKHR;
    }
    const DeclaredType type = TypeOf(element.row->shape, leaf.type());
    llvm::GlobalVariable* variable = BuiltInVariable(element, built_in, type);
    leaf = leaf.With(Attr::kVariable, {variable});
    if (type.ValueType() != leaf.type().ValueType()) {
      leaf = leaf.With(Attr::kFirst, {FirstScalar(element)});
    }

    if (built_in == BuiltIn::Position && element.IsOutput()) {
      if (leaf.attributes().Has(Attr::kPrecise)) Decorate(*variable, Decoration::Invariant);
      if (options.invert_y && element.point != kHullPointOut) leaf = leaf.With(Attr::kNegateY);
    } else if (built_in == BuiltIn::HelperInvocation && unit_.SpirvVersion() >= 0x00010600) {
      Decorate(*variable, Decoration::Volatile);
    } else if (element.row->built_in == BuiltIn::BaryCoordKHR) {
      leaf = leaf.With(Attr::kSumsToOne);
    } else if (built_in == BuiltIn::FragCoord && options.dx_position_w) {
      leaf = leaf.With(Attr::kInvertW);
    } else if (built_in == BuiltIn::VertexIndex && options.nonzero_base_vertex) {
      leaf = leaf.With(Attr::kMinus, {BuiltInVariable(element, BuiltIn::BaseVertex, type)});
    } else if (built_in == BuiltIn::InstanceIndex && options.nonzero_base_instance) {
      leaf = leaf.With(Attr::kMinus, {BuiltInVariable(element, BuiltIn::BaseInstance, type)});
    }
    return leaf;
  }

  // A component can be given only to scalars and vectors, so packing splits the rest.
  Declaration DeclareParts(const Element& element, DeclaredType type, unsigned location) {
    const DeclaredType part = type.Is(Kind::kArray)
                                  ? type.element()
                                  : DeclaredType::Vector(type.element(), type.columns());
    llvm::SmallVector<Declaration, 8> parts;
    for (unsigned i = 0; i < type.count(); ++i) {
      parts.push_back(DeclareLocated(element, part, location + i * LocationCount(part)));
    }
    return element.declaration.WithType(DeclaredType::Struct(type.context(), "", parts));
  }

  Declaration DeclareLocated(const Element& element, DeclaredType type,
                             std::optional<unsigned> location) {
    if (location && unit_.options.pack_optimized && type.ValueType()->isArrayTy() &&
        (element.point & (kMeshVertexOut | kMeshPrimitiveOut)) == 0) {
      return DeclareParts(element, type, *location);
    }
    Attributes attributes = Qualifiers(element);
    if (location) attributes = Decorated(attributes, Decoration::Location, {*location});
    if (element.component) {
      attributes = Decorated(attributes, Decoration::Component, {*element.component});
    }
    if (const std::optional<int64_t> index = element.declaration.attributes().Int(Attr::kVkIndex)) {
      attributes = Decorated(attributes, Decoration::Index, {*index});
    }
    if (element.uninterpolated) attributes = attributes.With(Attr::kNoInterpolation);
    llvm::GlobalVariable* variable = Add(element, WithoutBools(type), attributes);
    return element.declaration.WithType(type).With(Attr::kVariable, {variable});
  }

  Unit& unit_;
  llvm::Function& entry_;
  std::map<std::pair<BuiltIn, bool>, llvm::GlobalVariable*> built_ins_;
};

}  // namespace

bool DeclareStageVariables(Unit& unit, llvm::Function& entry,
                           llvm::MutableArrayRef<Element> elements) {
  return Declarer(unit, entry).Run(elements);
}

}  // namespace weft::entry_points
