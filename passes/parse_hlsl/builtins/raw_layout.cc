#include "passes/parse_hlsl/builtins/raw_layout.h"

#include <algorithm>
#include <bit>

#include "llvm/Support/MathExtras.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

constexpr uint64_t kRegisterSize = 16;

Extent LayOutStruct(const Type* type, LayoutRules rules, RawParts& parts);

bool IsLine(const Type* type) {
  return type->IsNumeric() && (type->rows == 1 || type->columns == 1);
}

// In a structured buffer.
Extent StorageExtent(const Type* type, LayoutRules rules) {
  if (rules == LayoutRules::kDx || rules == LayoutRules::kScalar) return PackedExtent(type);
  if (type->Is(Kind::kStruct)) {
    RawParts parts;
    return LayOutStruct(type, rules, parts);
  }
  if (type->Is(Kind::kArray)) {
    const Extent element = StorageExtent(type->element, rules);
    return {type->count * llvm::alignTo(element.size, element.alignment), element.alignment};
  }
  const Extent packed = PackedExtent(type);
  if (!type->IsNumeric()) return packed;
  if (IsLine(type)) return {packed.size, packed.alignment * std::bit_ceil(type->components())};
  const unsigned length = (type->modifiers & kRowMajor) != 0 ? type->columns : type->rows;
  const uint64_t stride = packed.alignment * std::bit_ceil(length);
  return {type->components() / length * stride, stride};
}

Extent LayOutStruct(const Type* type, LayoutRules rules, RawParts& parts) {
  Extent whole = {0, 1};
  if (LeafCount(type) == 0) return whole;
  for (const Type* member : MemberTypes(*type->record)) {
    const Extent extent = StorageExtent(member, rules);
    uint64_t offset = llvm::alignTo(whole.size, extent.alignment);
    if (rules == LayoutRules::kDefault && IsLine(member)) {
      const uint64_t scalar = PackedExtent(member).alignment;
      if (scalar <= 4) offset = llvm::alignTo(whole.size, scalar);
      if (offset % kRegisterSize + extent.size > kRegisterSize) {
        offset = llvm::alignTo(offset, kRegisterSize);
      }
    }
    parts.push_back({member, static_cast<uint32_t>(offset)});
    whole = {offset + extent.size, std::max(whole.alignment, extent.alignment)};
  }
  return {llvm::alignTo(whole.size, whole.alignment), whole.alignment};
}

uint64_t RawSize(const Type* type, LayoutRules rules) {
  if (type->Is(Kind::kArray)) return type->count * RawSize(type->element, rules);
  return (type->Is(Kind::kStruct) ? StorageExtent(type, rules) : PackedExtent(type)).size;
}

}  // namespace

RawParts RawPartsOf(const Type* type, LayoutRules rules) {
  RawParts parts;
  if (type->Is(Kind::kStruct)) {
    LayOutStruct(type, rules, parts);
    return parts;
  }
  const auto stride = static_cast<uint32_t>(RawSize(type->element, rules));
  for (uint32_t i = 0; i < type->count; ++i) parts.push_back({type->element, i * stride});
  return parts;
}

}  // namespace weft::hlsl
