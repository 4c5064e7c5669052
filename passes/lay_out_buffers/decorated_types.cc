#include "passes/lay_out_buffers/decorated_types.h"

#include <algorithm>
#include <cassert>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "passes/lay_out_buffers/names.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/layout/long_vectors.h"

namespace weft::lay_out_buffers {
namespace {

using Kind = DeclaredType::Kind;
using spv::Decoration;

struct Member {
  Declaration field;
  LaidOut laid_out;
  uint64_t offset = 0;
};

LaidOut OfScalar(DeclaredType type) {
  if (type.Is(Kind::kBool)) type = DeclaredType::Scalar(type.context(), Kind::kUint);
  return {type, layout::OfScalar(type.width())};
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
  return reg->Int(1).value_or(0) * layout::kRegisterSize;
}

// Loose globals with a `register(cN)` go first, and the others follow the last of them.
layout::Member RequestOf(const Member& member, bool is_loose) {
  layout::Member request = {member.laid_out.extent};
  if (is_loose) request.chosen_offset = RegisterOffset(member.field);
  request.rank = request.chosen_offset.value_or(request.rank);
  for (const Attr id : {Attr::kPackOffset, Attr::kVkOffset}) {
    if (const std::optional<int64_t> offset = member.field.attributes().Int(id)) {
      request.chosen_offset = static_cast<uint32_t>(*offset);
    }
  }
  return request;
}

bool Misplaced(Unit& unit, const Member& member, const llvm::Twine& how) {
  unit.Error(member.field.location(),
             "'" + member.field.name() + "' at offset " + llvm::Twine(member.offset) + " " + how);
  return false;
}

// What Vulkan asks of a scalar or a vector at an offset that the source chose.
bool CheckAlignment(Unit& unit, layout::Rules rules, const Member& member) {
  const layout::Extent extent = member.laid_out.extent;
  if (extent.component == 0 || !unit.options.validate) return true;
  if (member.offset % extent.component != 0) {
    return Misplaced(unit, member, "is not aligned to its scalars");
  }
  return !rules.aligns_vectors || !layout::Straddles(extent, member.offset) ||
         Misplaced(unit, member, "crosses a 16-byte boundary");
}

bool CheckOverlaps(Unit& unit, llvm::SmallVector<Member, 16> members) {
  std::ranges::stable_sort(members, {}, &Member::offset);
  for (const auto [before, after] : llvm::zip(members, llvm::drop_begin(members))) {
    if (before.offset + before.laid_out.extent.size > after.offset) {
      return Misplaced(unit, after, "overlaps '" + before.field.name() + "'");
    }
  }
  return true;
}

}  // namespace

std::optional<LaidOut> DecoratedTypes::Of(DeclaredType type, Declaration owner, bool frees_tail) {
  if (const auto known = known_.find({type.node(), frees_tail}); known != known_.end())
    return known->second;
  const std::optional<LaidOut> laid_out = Compute(type, owner, frees_tail);
  if (!laid_out) return std::nullopt;
  if (laid_out->extent.size > UINT32_MAX) {
    unit_.Error(owner.location(), "'" + owner.name() + "' is larger than 4 GiB");
    return std::nullopt;
  }
  known_.try_emplace({type.node(), frees_tail}, *laid_out);
  return laid_out;
}

std::optional<LaidOut> DecoratedTypes::Compute(DeclaredType type, Declaration owner,
                                               bool frees_tail) {
  if (type.IsScalar()) return OfScalar(type);
  if (type.Is(Kind::kVector)) return OfVector(type.element(), type.count());
  if (type.Is(Kind::kMatrix)) return OfMatrix(type, frees_tail);
  if (type.Is(Kind::kStruct)) return OfStruct(type, owner, frees_tail);
  if (type.Is(Kind::kArray)) {
    const std::optional<LaidOut> element = Of(type.element(), owner, frees_tail);
    return element ? std::optional(ArrayOf(*element, type.count())) : std::nullopt;
  }
  if (type.Is(Kind::kPointer)) {
    constexpr layout::Extent kAddress = {.size = 8, .alignment = 8};
    if (type.element().Is(Kind::kVoid)) return LaidOut{type, kAddress};
    const std::optional<LaidOut> pointee = storage_.Of(type.element(), owner);
    if (!pointee) return std::nullopt;
    return LaidOut{type.WithElement(pointee->type), kAddress};
  }
  if (const std::optional<Attribute> given = type.attributes().Find(Attr::kExtent);
      given && type.Is(Kind::kSpirv) && static_cast<uint32_t>(given->Int(1).value_or(0)) > 0) {
    return LaidOut{type,
                   {.size = static_cast<uint32_t>(given->Int(0).value_or(0)),
                    .alignment = static_cast<uint32_t>(given->Int(1).value_or(0))}};
  }
  unit_.Error(owner.location(), "a buffer cannot hold a '" + type.ToString() + "'");
  return std::nullopt;
}

LaidOut DecoratedTypes::OfVector(DeclaredType scalar, unsigned count) const {
  const LaidOut component = OfScalar(scalar);
  if (count == 1) return component;
  // As a vector, it would have to be aligned like one of four.
  if (count > layout::kMaxShortVector && rules_.aligns_vectors) return ArrayOf(component, count);
  return {DeclaredType::Vector(component.type, count),
          layout::OfVector(rules_, component.extent, count)};
}

// What SPIR-V has no matrix for is a vector, or an array of the vectors that lie in memory.
LaidOut DecoratedTypes::OfMatrix(DeclaredType type, bool frees_tail) const {
  const bool is_row_major = type.attributes().Has(Attr::kRowMajor);
  const unsigned vectors = is_row_major ? type.count() : type.columns();
  const unsigned length = is_row_major ? type.columns() : type.count();
  const layout::Extent extent =
      layout::OfMatrix(rules_, OfScalar(type.element()).extent, vectors, length);
  if (extent.stride == 0) return OfVector(type.element(), vectors * length);
  if (length > 1 && type.element().Is(Kind::kFloat) && !(is_row_major && frees_tail)) {
    const uint64_t overhang = is_row_major ? vectors * extent.stride - extent.size : 0;
    return {type, extent, extent.stride, is_row_major, overhang};
  }
  assert(length == 1 || is_row_major);
  return ArrayOf(OfVector(type.element(), length), vectors);
}

LaidOut DecoratedTypes::ArrayOf(LaidOut element, unsigned count) const {
  LaidOut array = element;
  array.extent = layout::OfArray(rules_, element.extent, count);
  array.type = WithStride(DeclaredType::Array(element.type, count), array.extent.stride);
  return array;
}

// HLSL's rows are SPIR-V's columns, so the two orientations swap names.
Declaration DecoratedTypes::Placed(Declaration field, const LaidOut& laid_out, uint64_t offset) {
  llvm::MDNode*& known = with_offset_[{field.attributes().node(), offset}];
  if (known == nullptr) known = Decorated(field.attributes(), Decoration::Offset, {offset}).node();
  Attributes attributes(known);
  if (laid_out.matrix_stride != 0) {
    attributes = Decorated(attributes, Decoration::MatrixStride, {laid_out.matrix_stride});
    attributes =
        Decorated(attributes, laid_out.is_row_major ? Decoration::ColMajor : Decoration::RowMajor);
  }
  return field.With(laid_out.type, attributes);
}

std::optional<LaidOut> DecoratedTypes::OfStruct(DeclaredType type, Declaration owner,
                                                bool frees_tail) {
  const bool is_loose = owner.attributes().Has(Attr::kLooseGlobals);
  llvm::SmallVector<Member, 16> members;
  llvm::SmallVector<layout::Member, 16> requests;
  for (const Declaration field : type.fields()) {
    const std::optional<LaidOut> laid_out = Of(field.type(), field);
    if (!laid_out) return std::nullopt;
    members.push_back({field, *laid_out});
    requests.push_back(RequestOf(members.back(), is_loose));
  }
  const layout::StructLayout placed = layout::OfStruct(rules_, requests);
  bool has_chosen_offsets = false;
  for (const auto [member, request, offset] : llvm::zip_equal(members, requests, placed.offsets)) {
    member.offset = offset;
    has_chosen_offsets |= request.chosen_offset.has_value();
    if (request.chosen_offset && !CheckAlignment(unit_, rules_, member)) return std::nullopt;
  }
  if (has_chosen_offsets && !CheckOverlaps(unit_, members)) return std::nullopt;
  uint64_t reach = placed.extent.size;
  for (Member& member : members) {
    const uint64_t end = member.offset + member.laid_out.extent.size;
    const auto is_in_tail = [&](uint64_t offset) {
      return offset >= end && offset < end + member.laid_out.overhang;
    };
    if (member.laid_out.overhang != 0 &&
        ((frees_tail && end == placed.extent.size) || llvm::any_of(placed.offsets, is_in_tail))) {
      member.laid_out = *Of(member.field.type(), member.field, /*frees_tail=*/true);
    }
    reach = std::max(reach, end + member.laid_out.overhang);
  }
  const auto fields = llvm::map_to_vector<16>(members, [&](const Member& member) {
    return Placed(member.field, member.laid_out, member.offset);
  });
  return LaidOut{.type = DeclaredType::Struct(type.context(), StructName(type), fields)
                             .WithAttributes(type.attributes()),
                 .extent = placed.extent,
                 .overhang = reach - placed.extent.size};
}

}  // namespace weft::lay_out_buffers
