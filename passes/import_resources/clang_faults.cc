#include "passes/import_resources/clang_faults.h"

#include <optional>
#include <set>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Instructions.h"
#include "passes/import_resources/objects.h"
#include "passes/import_resources/shapes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/walk.h"
#include "pipeline/layout/layout.h"

namespace weft::import_resources {
namespace {

using Kind = DeclaredType::Kind;

// Of a type that `Declare` gives.
layout::Extent ExtentOf(layout::Rules rules, DeclaredType type) {
  if (type.IsScalar()) return layout::OfScalar(type.width());
  if (type.Is(Kind::kStruct)) {
    const auto members = llvm::map_to_vector(type.fields(), [&](const Declaration& field) {
      return layout::Member{.extent = ExtentOf(rules, field.type())};
    });
    return layout::OfStruct(rules, members).extent;
  }
  const layout::Extent element = ExtentOf(rules, type.element());
  return type.Is(Kind::kVector) ? layout::OfVector(rules, element, type.count())
                                : layout::OfArray(rules, element, type.count());
}

// The strides of the structured buffers whose elements have this size for LLVM.
std::set<uint64_t> StridesFor(const Unit& unit, uint64_t size) {
  const llvm::DataLayout& data_layout = unit.ir->getDataLayout();
  const layout::Rules rules = layout::RulesFor(unit.options.layout, layout::Usage::kStorageBuffer);
  std::set<uint64_t> strides;
  for (const llvm::Function& maker : *unit.ir) {
    const std::optional<DeclaredType> object = ObjectType(maker.getReturnType(), data_layout);
    if (!object || !object->object()->Is(ObjectKind::Class::kStructuredBuffer)) continue;
    llvm::Type* contents = ContentsOf(maker.getReturnType());
    if (contents->isArrayTy() &&
        data_layout.getTypeAllocSize(contents->getArrayElementType()) == size) {
      strides.insert(layout::OfArray(rules, ExtentOf(rules, object->element()), 0).stride);
    }
  }
  return strides;
}

// The variable, if this stores a constant of 64 bits into one of 32.
llvm::AllocaInst* OverfilledVariable(llvm::Instruction& instruction) {
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (store == nullptr || !llvm::isa<llvm::ConstantInt>(store->getValueOperand()) ||
      !store->getValueOperand()->getType()->isIntegerTy(64)) {
    return nullptr;
  }
  auto* variable = llvm::dyn_cast<llvm::AllocaInst>(store->getPointerOperand());
  const bool is_word = variable != nullptr && variable->getAllocatedType()->isIntegerTy(32) &&
                       !variable->isArrayAllocation();
  return is_word ? variable : nullptr;
}

// How many scalars a matrix in `type` has, if matrices of several shapes have so many; or 0.
uint64_t ShapelessMatrixIn(llvm::Type* type) {
  if (IsMatrixInRegisters(type)) return RowsOfMatrix(type) ? 0 : PartCount(type);
  if (!type->isAggregateType()) return 0;
  for (llvm::Type* part : type->subtypes()) {
    if (const uint64_t count = ShapelessMatrixIn(part)) return count;
  }
  return 0;
}

}  // namespace

Outcome MendStrides(Unit& unit) {
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    for (llvm::Instruction& store : InstructionsOf(function)) {
      const llvm::AllocaInst* variable = OverfilledVariable(store);
      if (variable == nullptr) continue;
      const uint64_t size = llvm::cast<llvm::ConstantInt>(store.getOperand(0))->getZExtValue();
      const std::set<uint64_t> strides = StridesFor(unit, size);
      const auto has_uses = [](const llvm::User* user) { return !user->use_empty(); };
      if (strides.size() > 1 && llvm::any_of(variable->users(), has_uses)) {
        return unit.Error(store,
                          "Clang does not say which buffer this stride from GetDimensions is of");
      }
      const auto stride = static_cast<uint32_t>(strides.empty() ? size : *strides.begin());
      store.setOperand(0, llvm::ConstantInt::get(variable->getAllocatedType(), stride));
      changed = true;
    }
  }
  return ChangedIf(changed);
}

bool CheckConstantBuffer(Unit& unit, llvm::StringRef name, llvm::StructType& record,
                         llvm::ArrayRef<llvm::GlobalVariable*> members) {
  const llvm::DataLayout& layout = unit.ir->getDataLayout();
  const Location file = {.file = unit.files.front().path};
  const auto offsets = ChosenOffsets(record, layout);
  const auto is_used = [](const llvm::GlobalVariable* it) { return it && !it->use_empty(); };
  bool has_warned = false;
  for (const auto [index, element] : llvm::enumerate(MembersOf(record))) {
    llvm::Type* type = record.getElementType(element);
    const uint64_t count = ShapelessMatrixIn(type);
    // Padding that only aligns a vector as LLVM does.
    const uint64_t align = layout.getABITypeAlign(type).value();
    const bool is_moved = !has_warned && type->isVectorTy() && offsets[index] && element != 0 &&
                          *offsets[index] % align == 0 &&
                          layout.getTypeAllocSize(record.getElementType(element - 1)) < align;
    if (count == 0 && !is_moved) continue;
    const llvm::ArrayRef<llvm::GlobalVariable*> rest = members.drop_front(index);
    const auto* used = llvm::find_if(rest, is_used);
    if (used == rest.end()) break;
    if (count != 0) {
      unit.Error(file, "cannot place '" + (*used)->getName() + "' in the cbuffer '" + name +
                           "': Clang does not give the rows of its matrix of " +
                           llvm::Twine(count) +
                           " scalars; use a 3x3 or 4x4 matrix, or an array of vectors");
      return false;
    }
    unit.Warning(file, "clang-layout",
                 "Clang aligns a vector of the cbuffer '" + name + "' to offset " +
                     llvm::Twine(*offsets[index]) +
                     "; unless that is its packoffset, DXC puts it earlier");
    has_warned = true;
  }
  return true;
}

}  // namespace weft::import_resources
