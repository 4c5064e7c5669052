#include "passes/lay_out_buffers/layout.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"

namespace weft::lay_out_buffers {
namespace {

using Kind = DeclaredType::Kind;
using spv::Decoration;

constexpr uint64_t kRegisterSize = 16;

struct Member {
  Declaration field;
  Layout layout;
  uint64_t offset = 0;
};

Layout OfScalar(DeclaredType type) {
  if (type.Is(Kind::kBool)) type = DeclaredType::Scalar(type.context(), Kind::kUint);
  return {type, type.width() / 8, type.width() / 8};
}

DeclaredType WithStride(DeclaredType array, uint64_t stride) {
  return array.WithAttributes(Decorated(array.attributes(), Decoration::ArrayStride, {stride}));
}

// The offset of `register(cN)`.
std::optional<uint64_t> RegisterOffset(Declaration field) {
  const std::optional<Attribute> reg = field.attributes().Find(Attr::kRegister);
  if (!reg || !reg->String().value_or("").equals_insensitive("c") || reg->Int(1).value_or(-1) < 0) {
    return std::nullopt;
  }
  return reg->Int(1).value_or(0) * kRegisterSize;
}

std::optional<uint64_t> ChosenOffset(Declaration field, bool is_globals) {
  for (const Attr id : {Attr::kVkOffset, Attr::kPackOffset}) {
    if (const std::optional<int64_t> offset = field.attributes().Int(id)) {
      return static_cast<uint32_t>(*offset);
    }
  }
  return is_globals ? RegisterOffset(field) : std::nullopt;
}

// HLSL's rows are SPIR-V's columns, so the two orientations swap names.
Declaration Finish(const Member& member) {
  Attributes attributes = Decorated(member.field.attributes(), Decoration::Offset, {member.offset});
  if (member.layout.matrix_stride != 0) {
    attributes = Decorated(attributes, Decoration::MatrixStride, {member.layout.matrix_stride});
    attributes = Decorated(
        attributes, member.layout.is_row_major ? Decoration::ColMajor : Decoration::RowMajor);
  }
  return member.field.WithType(member.layout.type).WithAttributes(attributes);
}

// What Vulkan asks of a scalar or a vector at an offset that the source chose.
bool CheckAlignment(Unit& unit, const Rule& rule, const Member& member) {
  const Layout& layout = member.layout;
  const uint64_t scalar = layout.type.IsScalar() ? layout.size : layout.scalar_size;
  if (scalar == 0 || !unit.options.validate) return true;
  const uint64_t within = member.offset % kRegisterSize;
  const bool straddles = rule.aligns_vectors && within != 0 && within + layout.size > kRegisterSize;
  if (member.offset % scalar == 0 && !straddles) return true;
  unit.Error(member.field.location(),
             "'" + member.field.name() + "' at offset " + llvm::Twine(member.offset) +
                 (member.offset % scalar != 0 ? " is not aligned to its scalars"
                                              : " crosses a 16-byte boundary"));
  return false;
}

bool CheckOverlaps(Unit& unit, llvm::SmallVector<Member*, 16> members) {
  llvm::stable_sort(members,
                    [](const Member* a, const Member* b) { return a->offset < b->offset; });
  for (size_t i = 1; i < members.size(); ++i) {
    const Member& before = *members[i - 1];
    if (before.offset + before.layout.size <= members[i]->offset) continue;
    unit.Error(members[i]->field.location(), "'" + members[i]->field.name() + "' at offset " +
                                                 llvm::Twine(members[i]->offset) + " overlaps '" +
                                                 before.field.name() + "'");
    return false;
  }
  return true;
}

}  // namespace

Rule RuleFor(LayoutRules rules, Usage usage) {
  const bool is_constant = usage == Usage::kConstantBuffer;
  const bool is_in_registers = usage != Usage::kStorageBuffer;
  switch (rules) {
    case LayoutRules::kDefault:
      return {true, true, is_constant, false};
    case LayoutRules::kGl:
      return {true, false, is_constant, false};
    case LayoutRules::kDx:
      return {false, is_in_registers, is_in_registers, is_in_registers};
    case LayoutRules::kScalar:
      break;
  }
  return {false, false, false, false};
}

std::optional<Layout> LayoutCache::Of(DeclaredType type, Declaration owner) {
  if (const auto known = known_.find(type.node()); known != known_.end()) return known->second;
  const std::optional<Layout> layout = Compute(type, owner);
  if (!layout) return std::nullopt;
  if (layout->size > UINT32_MAX) {
    unit_.Error(owner.location(), "'" + owner.name() + "' is larger than 4 GiB");
    return std::nullopt;
  }
  known_.try_emplace(type.node(), *layout);
  return layout;
}

std::optional<Layout> LayoutCache::Compute(DeclaredType type, Declaration owner) {
  if (type.IsScalar()) return OfScalar(type);
  if (type.Is(Kind::kVector)) return OfVector(type.element(), type.count());
  if (type.Is(Kind::kMatrix)) return OfMatrix(type);
  if (type.Is(Kind::kStruct)) return OfStruct(type);
  if (type.Is(Kind::kArray)) {
    const std::optional<Layout> element = Of(type.element(), owner);
    return element ? std::optional(ArrayOf(*element, type.count())) : std::nullopt;
  }
  if (type.Is(Kind::kPointer)) {
    if (type.element().Is(Kind::kVoid)) return Layout{type, 8, 8};
    const std::optional<Layout> pointee = storage_.Of(type.element(), owner);
    return pointee ? std::optional(Layout{type.WithElement(pointee->type), 8, 8}) : std::nullopt;
  }
  if (const std::optional<Attribute> given = type.attributes().Find(Attr::kExtent);
      given && type.Is(Kind::kSpirv) && given->Int(1).value_or(0) > 0) {
    return Layout{type, static_cast<uint32_t>(given->Int(0).value_or(0)),
                  static_cast<uint32_t>(given->Int(1).value_or(0))};
  }
  unit_.Error(owner.location(), "a buffer cannot hold a '" + type.ToString() + "'");
  return std::nullopt;
}

Layout LayoutCache::OfVector(DeclaredType scalar, unsigned count) const {
  const Layout component = OfScalar(scalar);
  if (count == 1) return component;
  return {.type = DeclaredType::Vector(component.type, count),
          .size = count * component.size,
          .alignment = component.size * (rule_.aligns_vectors ? llvm::PowerOf2Ceil(count) : 1),
          .scalar_size = component.size};
}

// A matrix lies in memory as an array of its rows, or of its columns.
Layout LayoutCache::OfMatrix(DeclaredType type) const {
  const bool is_row_major = type.attributes().Has(Attr::kRowMajor);
  const unsigned vectors = is_row_major ? type.count() : type.columns();
  const unsigned length = is_row_major ? type.columns() : type.count();
  // One row or column is a vector, but takes a register for each scalar if it lies across them.
  if (vectors == 1 || (length == 1 && !rule_.packs_tails)) {
    return OfVector(type.element(), vectors * length);
  }
  const Layout vector = OfVector(type.element(), length);
  Layout layout = ArrayOf(vector, vectors);
  if (length == 1 || !type.element().Is(Kind::kFloat)) return layout;
  if (rule_.packs_tails) layout.alignment = llvm::alignTo(vector.size, kRegisterSize);
  layout.type = type;
  layout.matrix_stride = llvm::alignTo(vector.size, layout.alignment);
  layout.is_row_major = is_row_major;
  return layout;
}

Layout LayoutCache::ArrayOf(const Layout& element, unsigned count) const {
  Layout layout = element;
  layout.scalar_size = 0;
  if (rule_.aligns_aggregates) layout.alignment = llvm::alignTo(element.alignment, kRegisterSize);
  // SPIR-V has no stride of zero.
  const uint64_t stride = llvm::alignTo(element.size != 0 ? element.size : 4, layout.alignment);
  layout.type = WithStride(DeclaredType::Array(element.type, count), stride);
  layout.size = stride * count;
  if (rule_.packs_tails && count != 0 && element.size != 0) layout.size -= stride - element.size;
  return layout;
}

uint64_t LayoutCache::Place(const Layout& member, uint64_t offset) const {
  if (!rule_.relaxes_vectors || member.scalar_size == 0) {
    return llvm::alignTo(offset, member.alignment);
  }
  offset = llvm::alignTo(offset, member.scalar_size <= 4 ? member.scalar_size : member.alignment);
  const bool straddles = offset % kRegisterSize + member.size > kRegisterSize;
  return straddles ? llvm::alignTo(offset, kRegisterSize) : offset;
}

std::optional<Layout> LayoutCache::OfStruct(DeclaredType type) {
  llvm::SmallVector<Member, 16> members;
  for (const Declaration field : type.fields()) {
    const std::optional<Layout> layout = Of(field.type(), field);
    if (!layout) return std::nullopt;
    members.push_back({field, *layout});
  }

  // Loose globals with a `register(cN)` go first, and the others follow the last of them.
  const bool is_globals = type.name().ends_with("$Globals");
  llvm::SmallVector<Member*, 16> order(llvm::make_pointer_range(members));
  if (is_globals) {
    llvm::stable_sort(order, [](const Member* a, const Member* b) {
      return RegisterOffset(a->field).value_or(UINT64_MAX) <
             RegisterOffset(b->field).value_or(UINT64_MAX);
    });
  }
  uint64_t next = 0;
  uint64_t size = 0;
  uint64_t alignment = rule_.aligns_aggregates ? kRegisterSize : 1;
  bool has_chosen_offsets = false;
  for (Member* member : order) {
    const std::optional<uint64_t> chosen = ChosenOffset(member->field, is_globals);
    has_chosen_offsets |= chosen.has_value();
    member->offset = chosen ? *chosen : Place(member->layout, next);
    if (chosen && !CheckAlignment(unit_, rule_, *member)) return std::nullopt;
    next = member->offset + member->layout.size;
    size = std::max(size, next);
    alignment = std::max(alignment, member->layout.alignment);
  }
  if (has_chosen_offsets && !CheckOverlaps(unit_, order)) return std::nullopt;
  return Layout{type.WithFields(llvm::to_vector<16>(llvm::map_range(members, Finish))),
                rule_.packs_tails ? size : llvm::alignTo(size, alignment), alignment};
}

}  // namespace weft::lay_out_buffers
