#include "passes/entry_points/spirv/stage_variables.h"

#include <map>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "passes/entry_points/warnings.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using Kind = DeclaredType::Kind;

using Interpolation = llvm::SmallVector<Decoration, 2>;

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

// Of a type that holds no struct. Vulkan interpolates nothing but floats of up to 32 bits.
Interpolation InterpolationOf(DeclaredType type, Attributes modifiers) {
  const DeclaredType scalar = ScalarOf(type);
  if (!scalar.Is(Kind::kFloat) || scalar.width() == 64 || modifiers.Has(Attr::kNoInterpolation)) {
    return {Decoration::Flat};
  }
  Interpolation decorations;
  if (modifiers.Has(Attr::kNoPerspective)) decorations.push_back(Decoration::NoPerspective);
  if (modifiers.Has(Attr::kSample)) {
    decorations.push_back(Decoration::Sample);
  } else if (modifiers.Has(Attr::kCentroid)) {
    decorations.push_back(Decoration::Centroid);
  }
  return decorations;
}

// Of any type, or nothing if the fields of a struct in it differ.
std::optional<Interpolation> CommonInterpolation(DeclaredType type, Attributes modifiers) {
  if (!type.Innermost().Is(Kind::kStruct)) return InterpolationOf(type, modifiers);
  std::optional<Interpolation> common;
  for (const Declaration field : type.Innermost().fields()) {
    const std::optional<Interpolation> own =
        CommonInterpolation(field.type(), Inherit(field.attributes(), modifiers));
    if (!own || (common && common != own)) return std::nullopt;
    common = own;
  }
  return common.value_or(Interpolation());
}

// An element, or a part of one that needs a variable of its own.
struct Part {
  DeclaredType type;
  Attributes modifiers;
  std::optional<unsigned> location;
};

class Declarer {
 public:
  Declarer(Unit& unit, llvm::Function& entry) : unit_(unit), entry_(entry) {}

  void Run(llvm::MutableArrayRef<Element> elements) {
    DeclareDistances(elements);
    for (Element& element : elements) {
      if (element.IsDistance()) continue;
      const Declaration whole = element.declaration;
      element.declaration =
          element.IsBuiltIn()
              ? DeclareBuiltIn(element)
              : DeclareLocated(element, {whole.type(), whole.attributes(), element.location});
    }
  }

 private:
  // What a variable takes from its element, apart from its place.
  Attributes Qualifiers(const Element& element, const Interpolation& interpolation) const {
    const Attributes source = element.declaration.attributes();
    Attributes result = Decorated(Attributes::Get(entry_.getContext()), Decoration::UserSemantic,
                                  {llvm::StringRef(element.semantic.ToString())});
    for (const Attribute attribute : LowerInlineSpirvAttributes(source).All()) {
      if (attribute.IsAnyOf(
              {Attr::kDecorate, Attr::kDecorateId, Attr::kCapability, Attr::kExtension})) {
        result = result.With(attribute);
      }
    }
    if (element.IsPatchConstant()) result = Decorated(result, Decoration::Patch);
    if (element.point == kMeshPrimitiveOut) result = Decorated(result, Decoration::PerPrimitiveEXT);
    if ((element.point & kInterpolated) == 0 || element.IsDistance()) return result;
    for (const Decoration decoration : interpolation) result = Decorated(result, decoration);
    return result;
  }

  llvm::GlobalVariable* Add(const Element& element, DeclaredType type, Attributes attributes) {
    llvm::GlobalVariable* variable =
        AddVariable(*unit_.ir,
                    Declaration::Get(element.VariableName(), element.ForEachVertex(type),
                                     attributes, element.declaration.location()),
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
    if (variable != nullptr) return variable;
    Interpolation interpolation = InterpolationOf(type, element.declaration.attributes());
    if (built_in == BuiltIn::BaryCoordNoPerspKHR) {
      llvm::erase(interpolation, Decoration::NoPerspective);
    }
    return variable =
               Add(element, type,
                   Decorated(Qualifiers(element, interpolation), Decoration::BuiltIn, {built_in}));
  }

  // All of SV_ClipDistance0, 1, ... share one array, in the order of their indices.
  void DeclareDistances(llvm::MutableArrayRef<Element> elements) {
    std::map<std::pair<BuiltIn, bool>, llvm::SmallVector<Element*, 2>> groups;
    for (Element& element : elements) {
      if (!element.IsDistance()) continue;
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
    if (element.IsComputed()) return element.ComputedLeaf();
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
      leaf = leaf.With(Attr::kFirst, {element.FirstScalar()});
    }

    // A hull shader's positions are only control points, which no rasterizer sees.
    if (built_in == BuiltIn::Position && element.IsOutput() && element.point != kHullPointOut) {
      if (leaf.attributes().Has(Attr::kPrecise)) Decorate(*variable, Decoration::Invariant);
      if (options.invert_y) leaf = leaf.With(Attr::kNegateY);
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

  Declaration DeclareParts(const Element& element, const Part& whole, unsigned location) {
    const DeclaredType type = whole.type;
    llvm::SmallVector<Declaration, 8> parts;
    for (unsigned i = 0; i < type.count(); ++i) {
      Part part = {type, whole.modifiers, location};
      if (type.Is(Kind::kStruct)) {
        part.type = type.field(i).type();
        part.modifiers = Inherit(type.field(i).attributes(), whole.modifiers);
      } else {
        part.type = type.Is(Kind::kArray) ? type.element()
                                          : DeclaredType::Vector(type.element(), type.columns());
      }
      parts.push_back(DeclareLocated(element, part));
      location += LocationCount(part.type);
    }
    return element.declaration.WithType(DeclaredType::Struct(type.context(), "", parts));
  }

  // NVIDIA's GPUs interpolate a location as a whole, and read zeros for what differs.
  void CheckNeighbours(const Element& element, unsigned location, const Interpolation& own) {
    const auto& [first, its] = neighbours_.try_emplace(location, &element, own).first->second;
    if (its == own) return;
    unit_.Warning(element.declaration.location(), kMixedInterpolation,
                  "semantics '" + first->semantic.ToString() + "' and '" +
                      element.semantic.ToString() + "' share location " + llvm::Twine(location) +
                      " but are interpolated differently, which some GPUs cannot do");
  }

  // A variable has one interpolation, and a component only if it is a scalar or a vector, so others
  // are split. A mesh shader's outputs stay whole, since it indexes them in place.
  Declaration DeclareLocated(const Element& element, const Part& part) {
    const auto [type, modifiers, location] = part;
    const std::optional<Interpolation> interpolation = CommonInterpolation(type, modifiers);
    const bool must_split =
        (unit_.options.pack_optimized && type.ValueType()->isArrayTy()) ||
        (!interpolation && (element.point & (kVertexIn | kPixelOut | kPatchConstants)) == 0);
    if (must_split && location && (element.point & kMeshOutputs) == 0) {
      return DeclareParts(element, part, *location);
    }
    if (location && interpolation && element.point == kPixelIn)
      CheckNeighbours(element, *location, *interpolation);
    Attributes attributes =
        Qualifiers(element, interpolation.value_or(Interpolation{Decoration::Flat}));
    if (location) attributes = Decorated(attributes, Decoration::Location, {*location});
    if (element.component) {
      attributes = Decorated(attributes, Decoration::Component, {*element.component});
    }
    if (const std::optional<int64_t> index = element.declaration.attributes().Int(Attr::kVkIndex)) {
      attributes = Decorated(attributes, Decoration::Index, {*index});
    }
    if (modifiers.Has(Attr::kNoInterpolation)) attributes = attributes.With(Attr::kNoInterpolation);
    if (modifiers.Has(Attr::kInheritsFlat)) attributes = attributes.With(Attr::kInheritsFlat);
    llvm::GlobalVariable* variable = Add(element, WithoutBools(type), attributes);
    return element.declaration.WithType(type).With(Attr::kVariable, {variable});
  }

  Unit& unit_;
  llvm::Function& entry_;
  std::map<std::pair<BuiltIn, bool>, llvm::GlobalVariable*> built_ins_;
  std::map<unsigned, std::pair<const Element*, Interpolation>> neighbours_;  // by location
};

}  // namespace

void DeclareStageVariables(Unit& unit, llvm::Function& entry,
                           llvm::MutableArrayRef<Element> elements) {
  Declarer(unit, entry).Run(elements);
}

}  // namespace weft::entry_points
