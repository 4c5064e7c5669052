#include "passes/parse_hlsl/types/layout.h"

#include <algorithm>

namespace weft::hlsl {

layout::Extent ExtentOf(const Type* type, layout::Rules rules) {
  using Kind = Type::Kind;
  if (type->IsNumeric() || type->Is(Kind::kEnum)) {
    const layout::Extent scalar = layout::OfScalar(BitWidth(Concrete(type->scalar)));
    const bool by_columns = type->Is(Kind::kMatrix) && (type->modifiers & kRowMajor) == 0;
    return by_columns ? layout::OfMatrix(rules, scalar, type->columns, type->rows)
                      : layout::OfMatrix(rules, scalar, type->rows, type->columns);
  }
  if (type->Is(Kind::kArray)) {
    const layout::Extent element = ExtentOf(type->element, rules);
    return element.size != 0 ? layout::OfArray(rules, element, type->count) : element;
  }
  if (type->Is(Kind::kStruct)) {
    return LeafCount(type) != 0 ? LayoutOf(*type->record, rules).extent : layout::Extent();
  }
  if (type->Is(Kind::kSpirv)) return {type->rows, std::max(type->columns, 1U)};
  return layout::OfScalar(type->IsObject(ObjectKind::Class::kPointer) ? 64 : 32);
}

layout::StructLayout LayoutOf(const Record& record, layout::Rules rules) {
  llvm::SmallVector<layout::Member, 16> members;
  for (const Type* member : MemberTypes(record)) members.push_back({ExtentOf(member, rules)});
  return layout::OfStruct(rules, members);
}

}  // namespace weft::hlsl
