// With -fspv-flatten-resource-arrays, each element of a sized array of resources is a variable of
// its own, with a binding of its own.
//
//   Texture2D t[2];               Texture2D t[0];  part_of("t", 0, 2)
//                           =>    Texture2D t[1];  part_of("t", 1, 2)
//   hlsl.handle(@t, %i)           select (%i == 1), hlsl.handle(@"t[1]"), hlsl.handle(@"t[0]")
//
// legalize-resources deals with the choices that are left once constants have been propagated.

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::passes {
namespace {

using Kind = DeclaredType::Kind;
using Elements = llvm::SmallVector<llvm::GlobalVariable*, 8>;

constexpr uint64_t kMaxElements = 4096;

// Zero if a dimension is unbounded.
uint64_t ElementCount(DeclaredType type) {
  uint64_t count = 1;
  for (; type.Is(Kind::kArray); type = type.element()) {
    count = llvm::SaturatingMultiply<uint64_t>(count, type.count());
  }
  return count;
}

uint64_t ElementsToFlatten(const llvm::GlobalVariable& global) {
  const std::optional<Declaration> declaration = Declaration::Of(global);
  const bool is_array = declaration && global.isDeclaration() &&
                        declaration->type().Is(Kind::kArray) &&
                        declaration->type().Innermost().Is(Kind::kObject);
  return is_array ? ElementCount(declaration->type()) : 0;
}

std::string Subscripts(DeclaredType type, uint64_t index) {
  std::string text;
  for (; type.Is(Kind::kArray); type = type.element()) {
    text += "[" + std::to_string(index / ElementCount(type.element()) % type.count()) + "]";
  }
  return text;
}

Elements DeclareElements(llvm::GlobalVariable& array, Declaration whole, uint64_t count) {
  const std::optional<Attribute> outer = whole.attributes().Find(Attr::kPartOf);
  const llvm::StringRef owner = outer ? outer->String().value_or("") : whole.name();
  const int64_t first = outer ? outer->Int(1).value_or(0) : 0;
  const int64_t total = outer ? outer->Int(2).value_or(0) : static_cast<int64_t>(count);
  const DeclaredType type = whole.type().Innermost();
  Elements elements;
  for (uint64_t i = 0; i < count; ++i) {
    const Declaration declaration = Declaration::Get(
        whole.name().str() + Subscripts(whole.type(), i), type,
        whole.attributes().Without(Attr::kPartOf).With(Attr::kPartOf, {owner, first + i, total}),
        whole.location());
    llvm::GlobalVariable* element =
        AddDeclaredGlobal(*array.getParent(), declaration, type.ValueType());
    // Bindings follow the order of the globals.
    element->removeFromParent();
    array.getParent()->insertGlobalVariable(array.getIterator(), element);
    elements.push_back(element);
  }
  return elements;
}

llvm::Value* ChooseElement(llvm::CallInst& handle, llvm::Value* index, const Elements& elements) {
  llvm::IRBuilder<> builder(&handle);
  const auto element = [&](uint64_t i) -> llvm::Value* {
    return CallOperation(builder, IrOp::kHandle, handle.getType(),
                         {elements[i], builder.getInt32(0)});
  };
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) {
    return element(known->getLimitedValue(elements.size() - 1));
  }
  llvm::Value* chosen = element(0);
  for (uint64_t i = 1; i < elements.size(); ++i) {
    llvm::Value* is_this = builder.CreateICmpEQ(index, llvm::ConstantInt::get(index->getType(), i));
    chosen = builder.CreateSelect(is_this, element(i), chosen);
  }
  return chosen;
}

void Flatten(llvm::GlobalVariable& array, Declaration declaration, uint64_t count) {
  const Elements elements = DeclareElements(array, declaration, count);
  for (llvm::User* user : llvm::make_early_inc_range(array.users())) {
    if (const std::optional<DirectHandle> direct = AsDirectHandle(user)) {
      auto* handle = llvm::cast<llvm::CallInst>(user);
      handle->replaceAllUsesWith(ChooseElement(*handle, direct->index, elements));
      handle->eraseFromParent();
    }
  }
  if (array.use_empty()) array.eraseFromParent();
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  if (!unit.options.flatten_resource_arrays) return Outcome::kUnchanged;
  bool changed = false;
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(unit.ir->globals())) {
    const uint64_t count = ElementsToFlatten(global);
    if (count == 0) continue;
    const std::optional<Declaration> declaration = Declaration::Of(global);
    if (count > kMaxElements) {
      return unit.Error(declaration->location(), "cannot flatten an array of more than " +
                                                     llvm::Twine(kMaxElements) + " resources");
    }
    Flatten(global, *declaration, count);
    changed = true;
  }
  return ChangedIf(changed);
}

Flaw Verify(const Unit& unit) {
  for (const llvm::GlobalVariable& global : unit.ir->globals()) {
    // One that is left for another kind of use has been flattened.
    const bool has_handles =
        global.use_empty() || llvm::any_of(global.users(), [](const llvm::User* user) {
          return IsOperation(user, IrOp::kHandle);
        });
    if (has_handles && ElementsToFlatten(global) != 0)
      return "@" + global.getName().str() + " is an array";
  }
  return std::nullopt;
}

}  // namespace

const Pass& FlattenResourceArrays() {
  static constexpr Pass kPass = {
      .name = "flatten-resource-arrays",
      .summary = "Split arrays of resources into their elements, if the options ask for it",
      .provides = {Property::kFlatArrays},
      .invalidates = {Property::kDirectResources},
      .verify = Verify,
      .applies = [](const Unit& unit) { return unit.options.flatten_resource_arrays; },
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
