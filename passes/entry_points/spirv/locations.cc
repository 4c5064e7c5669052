#include "passes/entry_points/spirv/locations.h"

#include <algorithm>
#include <map>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Elements = llvm::SmallVector<Element*, 16>;

constexpr unsigned kComponents = 4;
constexpr int64_t kMaxLocation = INT32_MAX;

// The 32-bit components of one vector of a type: a matrix has one for each row.
struct Row {
  unsigned components;
  bool is_wide;
};

Row RowOf(DeclaredType type) {
  type = type.Innermost();
  if (type.Is(Kind::kStruct)) return {kComponents, false};
  llvm::Type* row = type.ValueType();
  if (row->isArrayTy()) row = row->getArrayElementType();
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(row);
  const bool is_wide = row->getScalarSizeInBits() == 64;
  return {(vector != nullptr ? vector->getNumElements() : 1) * (is_wide ? 2 : 1), is_wide};
}

bool NeedsLocation(const Element& element) {
  const Attributes attributes = LowerInlineSpirvAttributes(element.declaration.attributes());
  return !element.IsBuiltIn() && !FindDecoration(attributes, spv::Decoration::Location) &&
         !FindDecoration(attributes, spv::Decoration::BuiltIn);
}

bool CheckIndex(Unit& unit, const Element& element) {
  const Attributes attributes = element.declaration.attributes();
  const std::optional<int64_t> index = attributes.Int(Attr::kVkIndex);
  if (!index || (element.point == kPixelOut && attributes.Int(Attr::kVkLocation) == 0 &&
                 (*index == 0 || *index == 1))) {
    return true;
  }
  unit.Error(element.declaration.location(),
             "vk::index is for dual-source blending: it must be 0 or 1, on a pixel shader's output "
             "with vk::location(0)");
  return false;
}

// Locations that the source chose: vk::location, or the index of SV_Target.
class ChosenLocations {
 public:
  explicit ChosenLocations(Unit& unit) : unit_(unit) {}

  bool Take(Element& element, int64_t location) {
    const Attributes attributes = element.declaration.attributes();
    const int64_t component = attributes.Int(Attr::kVkComponent).value_or(0);
    if (location < 0 || location > kMaxLocation || component < 0 || component >= kComponents) {
      unit_.Error(element.declaration.location(), "location or component is out of range");
      return false;
    }
    element.location = location;
    if (component != 0) element.component = component;
    const int64_t end =
        std::min<int64_t>(kComponents, component + RowOf(element.declaration.type()).components);
    for (uint64_t i = 0; i < LocationCount(element.declaration.type()); ++i) {
      for (int64_t c = component; c < end; ++c) {
        const auto [owner, is_new] = owners_.try_emplace(
            std::tuple(location + i, c, attributes.Int(Attr::kVkIndex).value_or(0)), &element);
        if (is_new) continue;
        unit_.Error(element.declaration.location(), "location " + llvm::Twine(location + i) +
                                                        " is already taken by semantic '" +
                                                        owner->second->semantic.ToString() + "'");
        return false;
      }
    }
    return true;
  }

 private:
  Unit& unit_;
  std::map<std::tuple<uint64_t, int64_t, int64_t>, const Element*> owners_;
};

// First fit: an element goes beside earlier ones if all its locations have room.
void Pack(Elements& elements) {
  std::stable_partition(elements.begin(), elements.end(),
                        [](const Element* e) { return (e->point & kPatchConstants) != 0; });
  std::vector<unsigned> filled;
  for (Element* element : elements) {
    const uint64_t count = LocationCount(element->declaration.type());
    const Row row = RowOf(element->declaration.type());
    size_t start = 0;
    unsigned component = 0;
    for (; start + count <= filled.size(); ++start) {
      component = *llvm::max_element(llvm::ArrayRef(filled).slice(start, count));
      if (component + row.components <= kComponents) break;
    }
    if (start + count <= filled.size()) {
      element->component = component = row.is_wide ? 2 : component;
    } else {
      start = filled.size();
      component = 0;
      filled.resize(start + count);
    }
    element->location = start;
    std::fill_n(filled.begin() + static_cast<ptrdiff_t>(start), count, component + row.components);
  }
}

bool IsPacked(const Options& options, Point point) {
  return options.pack_optimized && !options.alphabetical_stage_io &&
         (point & (kVertexIn | kPixelOut)) == 0;
}

void AssignInOrder(const Options& options, Elements& elements) {
  const Point point = elements.front()->point;
  if (IsPacked(options, point)) return Pack(elements);
  // Hull and domain shaders name control points and patch constants in any order, yet must agree.
  if (options.alphabetical_stage_io ||
      (point & (kHullPointOut | kDomainPointIn | kPatchConstants)) != 0) {
    llvm::stable_sort(elements, [](const Element* a, const Element* b) {
      return a->semantic.ToString() < b->semantic.ToString();
    });
  }
  unsigned next = 0;
  for (Element* element : elements) {
    element->location = next;
    next += LocationCount(element->declaration.type());
  }
}

bool AssignOneDirection(Unit& unit, Elements elements) {
  if (elements.empty()) return true;
  const auto chosen = [](const Element* e) {
    return e->declaration.attributes().Int(Attr::kVkLocation);
  };
  const bool is_explicit =
      llvm::any_of(elements, [&](Element* e) { return chosen(e).has_value(); });
  if (!is_explicit && elements.front()->point != kPixelOut) {
    AssignInOrder(unit.options, elements);
    return true;
  }
  ChosenLocations locations(unit);
  return llvm::all_of(elements, [&](Element* element) {
    if (is_explicit && !chosen(element)) {
      unit.Error(element->declaration.location(),
                 "'" + element->declaration.name() + "' needs a vk::location, since other " +
                     (element->IsOutput() ? "outputs" : "inputs") + " have one");
      return false;
    }
    return locations.Take(*element, chosen(element).value_or(element->semantic.index));
  });
}

}  // namespace

bool AssignLocations(Unit& unit, llvm::MutableArrayRef<Element> elements) {
  Elements inputs;
  Elements outputs;
  for (Element& element : elements) {
    if (!CheckIndex(unit, element)) return false;
    if (NeedsLocation(element)) (element.IsOutput() ? outputs : inputs).push_back(&element);
  }
  return AssignOneDirection(unit, inputs) && AssignOneDirection(unit, outputs);
}

}  // namespace weft::entry_points
