#include "passes/parse_hlsl/builtins/raw_layout.h"

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/types/layout.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;

uint64_t RawSize(const Type* type, layout::Rules rules) {
  if (type->Is(Kind::kArray)) return type->count * RawSize(type->element, rules);
  return ExtentOf(type, type->Is(Kind::kStruct) ? rules : layout::kPacked).size;
}

}  // namespace

RawParts RawPartsOf(const Type* type, LayoutRules flag) {
  const layout::Rules rules = layout::RulesFor(flag, layout::Usage::kStorageBuffer);
  RawParts parts;
  if (type->Is(Kind::kArray)) {
    const auto stride = static_cast<uint32_t>(RawSize(type->element, rules));
    for (uint32_t i = 0; i < type->count; ++i) parts.push_back({type->element, i * stride});
  } else if (LeafCount(type) != 0) {
    for (const auto [member, offset] :
         llvm::zip_equal(MemberTypes(*type->record), LayoutOf(*type->record, rules).offsets)) {
      parts.push_back({member, static_cast<uint32_t>(offset)});
    }
  }
  return parts;
}

}  // namespace weft::hlsl
