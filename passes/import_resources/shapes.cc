#include "passes/import_resources/shapes.h"

#include <algorithm>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/layout/layout.h"

namespace weft::import_resources {
namespace {

using Kind = DeclaredType::Kind;
using layout::kRegisterSize;

constexpr unsigned kMaxDepth = 64;

llvm::TargetExtType* AsPadding(llvm::Type* type) { return AsExtension(type, "spirv.Padding"); }

// The two halves of a literal struct of two.
llvm::ArrayRef<llvm::Type*> AsPair(llvm::Type* type) {
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  if (record == nullptr || !record->isLiteral() || record->getNumElements() != 2) return {};
  return record->elements();
}

llvm::Type* Unpadded(llvm::Type* type) {
  const llvm::ArrayRef<llvm::Type*> pair = AsPair(type);
  return !pair.empty() && AsPadding(pair[1]) != nullptr ? pair[0] : type;
}

std::optional<Sequence> AsSequence(llvm::Type* type, const llvm::DataLayout& layout) {
  if (type->isVectorTy()) return AsPlainSequence(type, layout);
  const llvm::ArrayRef<llvm::Type*> pair = AsPair(type);
  llvm::Type* array = pair.empty() ? type : pair[0];
  if (!array->isArrayTy()) return std::nullopt;
  llvm::Type* padded = array->getArrayElementType();
  if (!pair.empty() && (padded == pair[1] || Unpadded(padded) != pair[1])) return std::nullopt;
  return Sequence{Unpadded(padded), array->getArrayNumElements() + (pair.empty() ? 0 : 1),
                  layout.getTypeAllocSize(padded)};
}

std::optional<Sequence> AsRegisters(llvm::Type* type, const llvm::DataLayout& layout) {
  const std::optional<Sequence> sequence = AsSequence(type, layout);
  if (!sequence || !IsMatrixInRegisters(type)) return sequence;
  const uint64_t rows = RowsOfMatrix(type).value_or(4);
  return Sequence{llvm::FixedVectorType::get(sequence->element, std::min(sequence->count, rows)),
                  llvm::divideCeil(sequence->count, rows), rows * sequence->stride};
}

// As Clang counts when it pads: twelve bytes for a vector of three, but not within an aggregate.
uint64_t PackedSize(llvm::Type* type, const llvm::DataLayout& layout) {
  return type->isVectorTy() ? layout.getTypeStoreSize(type) : layout.getTypeAllocSize(type);
}

std::optional<DeclaredType> Declare(llvm::Type* type, const llvm::DataLayout& layout,
                                    Packing packing, unsigned depth) {
  llvm::LLVMContext& context = type->getContext();
  if (depth > kMaxDepth || !type->isSized() || type->isScalableTy()) return std::nullopt;
  if (type->isIntegerTy() || type->isHalfTy() || type->isFloatTy() || type->isDoubleTy()) {
    const unsigned width = type->getScalarSizeInBits();
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, width)) return std::nullopt;
    return DeclaredType::Scalar(context, type->isIntegerTy() ? Kind::kUint : Kind::kFloat, width);
  }
  if (const std::optional<Sequence> sequence = ClangDialect(packing).as_sequence(type, layout)) {
    const std::optional<DeclaredType> element =
        Declare(sequence->element, layout, packing, depth + 1);
    if (!element || sequence->count == 0 || sequence->count > UINT32_MAX) return std::nullopt;
    const bool is_vector = type->isVectorTy() && sequence->count > 1 && sequence->count <= 4;
    return (is_vector ? DeclaredType::Vector : DeclaredType::Array)(*element, sequence->count);
  }
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  if (record == nullptr) return std::nullopt;
  llvm::SmallVector<Declaration, 8> fields;
  for (const unsigned index : MembersOf(*record)) {
    const std::optional<DeclaredType> field =
        Declare(record->getElementType(index), layout, packing, depth + 1);
    if (!field) return std::nullopt;
    fields.push_back(
        Declaration::Get("m" + std::to_string(fields.size()), *field, Attributes::Get(context)));
  }
  llvm::StringRef name = record->hasName() ? record->getName() : "";
  name.consume_front("struct.");
  return DeclaredType::Struct(context, name, fields);
}

}  // namespace

llvm::TargetExtType* AsExtension(llvm::Type* type, llvm::StringRef name) {
  auto* extension = llvm::dyn_cast<llvm::TargetExtType>(type);
  return extension != nullptr && extension->getName() == name ? extension : nullptr;
}

bool IsMatrixInRegisters(llvm::Type* type) {
  if (!type->isArrayTy() || type->getArrayNumElements() < 2) return false;
  const llvm::Type* element = type->getArrayElementType();
  return element->isIntegerTy() || element->isFloatingPointTy();
}

std::optional<uint64_t> RowsOfMatrix(llvm::Type* matrix) {
  for (const uint64_t rows : {3, 4}) {
    if (matrix->getArrayNumElements() == rows * rows) return rows;
  }
  return std::nullopt;
}

Dialect ClangDialect(Packing packing) {
  return {.as_sequence = packing == Packing::kRegisters ? AsRegisters : AsSequence,
          .is_padding = [](llvm::Type* type) { return AsPadding(type) != nullptr; },
          .is_shared = true};
}

llvm::SmallVector<unsigned, 8> MembersOf(llvm::StructType& record) {
  llvm::SmallVector<unsigned, 8> members;
  for (unsigned i = 0; i < record.getNumElements(); ++i) {
    if (AsPadding(record.getElementType(i)) == nullptr) members.push_back(i);
  }
  return members;
}

std::optional<DeclaredType> Declare(llvm::Type* type, const llvm::DataLayout& layout,
                                    Packing packing) {
  return Declare(type, layout, packing, 0);
}

llvm::SmallVector<std::optional<uint64_t>, 8> ChosenOffsets(llvm::StructType& record,
                                                            const llvm::DataLayout& layout) {
  llvm::SmallVector<std::optional<uint64_t>, 8> offsets;
  uint64_t offset = 0;
  uint64_t end = 0;  // of the member before
  for (llvm::Type* type : record.elements()) {
    const uint64_t size = PackedSize(type, layout);
    if (AsPadding(type) == nullptr) {
      const bool fits = !type->isAggregateType() && end % kRegisterSize + size <= kRegisterSize;
      const uint64_t natural =
          llvm::alignTo(end, fits ? type->getScalarSizeInBits() / 8 : kRegisterSize);
      offsets.push_back(offset <= natural ? std::nullopt : std::optional(offset));
      end = offset + size;
    }
    offset += size;
  }
  return offsets;
}

}  // namespace weft::import_resources
