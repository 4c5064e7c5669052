#include "passes/parse_hlsl/types/layout.h"

#include <algorithm>

#include "llvm/ADT/DenseMap.h"

namespace weft::hlsl {
namespace {

// Lays out each struct once, however often it is held.
struct Measurer {
  layout::Extent ExtentOf(const Type* type) {
    using Kind = Type::Kind;
    if (type->IsNumeric() || type->Is(Kind::kEnum)) {
      const layout::Extent scalar = layout::OfScalar(BitWidth(Concrete(type->scalar)));
      const bool by_columns = type->Is(Kind::kMatrix) && (type->modifiers & kRowMajor) == 0;
      return by_columns ? layout::OfMatrix(rules, scalar, type->columns, type->rows)
                        : layout::OfMatrix(rules, scalar, type->rows, type->columns);
    }
    if (type->Is(Kind::kArray)) {
      const layout::Extent element = ExtentOf(type->element);
      return element.size != 0 ? layout::OfArray(rules, element, type->count) : element;
    }
    if (type->Is(Kind::kStruct)) {
      if (LeafCount(type) == 0) return {};
      if (const auto found = known.find(type->record); found != known.end()) return found->second;
      return known[type->record] = LayoutOf(*type->record).extent;
    }
    if (type->Is(Kind::kSpirv)) return {type->rows, std::max(type->columns, 1U)};
    return layout::OfScalar(type->IsObject(ObjectKind::Class::kPointer) ? 64 : 32);
  }

  layout::StructLayout LayoutOf(const Record& record) {
    llvm::SmallVector<layout::Member, 16> members;
    for (const Type* member : MemberTypes(record)) members.push_back({ExtentOf(member)});
    return layout::OfStruct(rules, members);
  }

  layout::Rules rules;
  llvm::SmallDenseMap<const Record*, layout::Extent> known{};
};

}  // namespace

layout::Extent ExtentOf(const Type* type, layout::Rules rules) {
  return Measurer{.rules = rules}.ExtentOf(type);
}

layout::StructLayout LayoutOf(const Record& record, layout::Rules rules) {
  return Measurer{.rules = rules}.LayoutOf(record);
}

}  // namespace weft::hlsl
