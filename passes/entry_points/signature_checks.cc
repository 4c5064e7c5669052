#include "passes/entry_points/signature_checks.h"

#include <string>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "passes/entry_points/warnings.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Elements = llvm::ArrayRef<Element>;
using spv::BuiltIn;

constexpr uint64_t kRenderTargets = 8;
constexpr uint64_t kMaxDistances = 8;
// By Domain.
constexpr uint64_t kEdgeFactors[] = {3, 4, 2};
constexpr uint64_t kInsideFactors[] = {1, 2, 0};

bool Fail(Unit& unit, const Element& element, const llvm::Twine& message) {
  unit.Error(element.declaration.location(), message);
  return false;
}

void Warn(Unit& unit, const Element& element, llvm::StringRef flag, const llvm::Twine& message) {
  unit.Warning(element.declaration.location(), flag, message);
}

uint64_t Scalars(const Element& element) {
  return ScalarCount(element.declaration.type().ValueType());
}

// Elements share names only within one of these: inputs or outputs, of vertices or not.
unsigned GroupOf(const Element& element) {
  const bool is_per_vertex = (element.point & (kPatchConstants | kMeshPrimitiveOut)) == 0;
  return (element.IsOutput() ? 2 : 0) + (is_per_vertex ? 1 : 0);
}

bool CheckBuiltIn(Unit& unit, const Element& element) {
  const DeclaredType type = element.declaration.type();
  const DeclaredType wanted = TypeOf(element.row->shape, type);
  const uint64_t wanted_count = ScalarCount(wanted.ValueType());
  const bool is_float = ScalarOf(type).Is(Kind::kFloat);
  const bool must_be_whole = element.row->built_in == BuiltIn::Position && element.IsOutput();
  if (!ScalarOf(type).IsScalar() || element.FirstScalar() + Scalars(element) > wanted_count ||
      (must_be_whole && (Scalars(element) != wanted_count || !is_float))) {
    return Fail(
        unit, element,
        element.row->name + " has type '" + wanted.ToString() + "', not '" + type.ToString() + "'");
  }
  if (element.IsOutput() && element.semantic.Is(element.row->name) && element.semantic.index != 0 &&
      !element.IsDistance() && !element.IsTessellationFactor()) {
    return Fail(unit, element, element.row->name + " takes no index");
  }
  if (element.IsDistance() && !is_float) {
    return Fail(unit, element, element.row->name + " holds floats, not '" + type.ToString() + "'");
  }
  if (element.row->built_in == BuiltIn::BaryCoordKHR &&
      (element.semantic.index > 1 ||
       element.declaration.attributes().Has(Attr::kNoInterpolation))) {
    return Fail(unit, element, "SV_Barycentrics must be interpolated, and have the index 0 or 1");
  }
  return true;
}

bool CheckDuplicates(Unit& unit, Elements elements) {
  llvm::StringSet<> seen;
  bool good = true;
  for (const Element& element : elements) {
    if (element.IsBuiltIn() && !element.IsOutput()) continue;  // it may be asked for twice
    const std::string semantic = element.semantic.ToString();
    // Several spellings lead to one built-in.
    const std::string key = element.IsBuiltIn()
                                ? std::to_string(static_cast<unsigned>(element.row->built_in)) +
                                      " " + std::to_string(element.semantic.index)
                                : semantic;
    if (seen.insert(std::to_string(GroupOf(element)) + key).second) continue;
    good = Fail(unit, element,
                llvm::Twine(element.IsOutput() ? "output" : "input") + " semantic '" + semantic +
                    "' is used more than once");
  }
  return good;
}

// Each element still has a variable of its own, but Direct3D would match them up wrongly.
void WarnOfOverlaps(Unit& unit, Elements elements) {
  llvm::SmallVector<const Element*, 16> sorted;
  for (const Element& element : elements) {
    if (!element.IsBuiltIn() && element.point != kPixelOut) sorted.push_back(&element);
  }
  const auto compare_names = [](const Element* a, const Element* b) {
    const int groups = static_cast<int>(GroupOf(*a)) - static_cast<int>(GroupOf(*b));
    return groups != 0 ? groups : a->semantic.name.compare_insensitive(b->semantic.name);
  };
  llvm::sort(sorted, [&](const Element* a, const Element* b) {
    return std::tuple(compare_names(a, b), a->first_index, a) < std::tuple(0, b->first_index, b);
  });
  const auto end = [](const Element* e) { return e->first_index + e->index_count; };
  const Element* farthest = nullptr;
  for (const Element* element : sorted) {
    const bool continues = farthest != nullptr && compare_names(farthest, element) == 0;
    if (continues && element->first_index < end(farthest)) {
      Warn(unit, *element, kSemanticOverlap,
           "semantic '" + element->semantic.name + llvm::Twine(element->first_index) +
               "' is also taken by '" + farthest->declaration.name() + "'");
    }
    if (!continues || end(element) > end(farthest)) farthest = element;
  }
}

// Warns at the last of the elements that `matches` if they do not hold what `fits`.
void WarnOfTotal(Unit& unit, Elements elements, llvm::function_ref<bool(const Element&)> matches,
                 llvm::function_ref<bool(uint64_t)> fits, const llvm::Twine& rule) {
  uint64_t total = 0;
  const Element* last = nullptr;
  for (const Element& element : llvm::make_filter_range(elements, matches)) {
    total += Scalars(element);
    last = &element;
  }
  if (last != nullptr && !fits(total)) {
    Warn(unit, *last, kDirect3dLimits, rule + ", not " + llvm::Twine(total));
  }
}

void WarnOfLimits(Unit& unit, const Shader& shader, Elements elements) {
  for (const Element& element : elements) {
    if (element.point == kPixelOut && !element.IsBuiltIn() &&
        element.first_index + element.index_count > kRenderTargets) {
      Warn(unit, element, element.first_index < kRenderTargets ? kDirect3dLimits : kStageRules,
           "there are only the render targets SV_Target0 to SV_Target7");
    }
  }
  WarnOfTotal(
      unit, elements, [](const Element& e) { return e.IsDistance() && e.IsOutput(); },
      [](uint64_t total) { return total <= kMaxDistances; },
      "a vertex has at most " + llvm::Twine(kMaxDistances) + " clip and cull distances");
  if (shader.stage != Stage::kHull || !shader.domain) return;
  for (const BuiltIn factors : {BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner}) {
    const bool of_edges = factors == BuiltIn::TessLevelOuter;
    const uint64_t wanted =
        (of_edges ? kEdgeFactors : kInsideFactors)[static_cast<size_t>(*shader.domain)];
    WarnOfTotal(
        unit, elements, [&](const Element& e) { return e.row->built_in == factors; },
        [&](uint64_t total) { return total == wanted; },
        "this domain has " + llvm::Twine(wanted) + " of " +
            (of_edges ? "SV_TessFactor" : "SV_InsideTessFactor"));
  }
}

// In Direct3D 9 this was the position.
void WarnOfOldPosition(Unit& unit, const Shader& shader) {
  const Semantic semantic =
      Semantic::Parse(shader.source.attributes().String(Attr::kSemantic).value_or(""));
  if (shader.stage == Stage::kVertex && semantic.Is("POSITION") && semantic.index == 0) {
    unit.Warning(
        shader.source.location(), "dx9-deprecation",
        "'" + semantic.text + "' is a semantic like any other; did you mean 'SV_Position'?");
  }
}

}  // namespace

bool CheckModifiers(Unit& unit, Declaration declaration, Point point) {
  const Attributes attributes = declaration.attributes();
  const auto* smooth = llvm::find_if(kInterpolationModifiers, [&](Attr modifier) {
    return modifier != Attr::kNoInterpolation && attributes.Has(modifier);
  });
  if (smooth == std::end(kInterpolationModifiers)) return true;
  const Location location = declaration.location();
  const DeclaredType scalar = ScalarOf(declaration.type());
  if (scalar.IsScalar() && !scalar.Is(Kind::kFloat) && (point & kInterpolated) != 0) {
    const std::string message =
        ("'" + declaration.name() + "' has type '" + declaration.type().ToString() +
         "', which allows no interpolation but 'nointerpolation'")
            .str();
    if (point == kPixelIn) {
      unit.Error(location, message);
      return false;
    }
    unit.Warning(location, kStageRules, message);
  } else if (attributes.Has(Attr::kNoInterpolation)) {
    unit.Warning(location, kStageRules,
                 "'" + RowOf(*smooth).name + "' conflicts with 'nointerpolation', and is ignored");
  }
  return true;
}

bool CheckElements(Unit& unit, const Shader& shader, Elements elements) {
  if (!CheckDuplicates(unit, elements) || !llvm::all_of(elements, [&](const Element& element) {
        return !element.IsBuiltIn() || CheckBuiltIn(unit, element);
      })) {
    return false;
  }
  WarnOfOverlaps(unit, elements);
  WarnOfLimits(unit, shader, elements);
  WarnOfOldPosition(unit, shader);
  return true;
}

}  // namespace weft::entry_points
