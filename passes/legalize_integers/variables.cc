#include "passes/legalize_integers/variables.h"

#include <numeric>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/legalize_integers/signatures.h"
#include "passes/legalize_integers/wide.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"

namespace weft::legalize_integers {
namespace {

using llvm::Value;

// The most bytes of an aggregate that is loaded or stored in parts.
constexpr uint64_t kMaxSize = 1 << 16;

bool Holds(llvm::Type* type) {
  if (type->isIntegerTy()) return IsOdd(type) || IsWide(type);
  return type->isAggregateType() && llvm::any_of(type->subtypes(), Holds);
}

llvm::ArrayType* WordsFor(llvm::Type* type, const llvm::DataLayout& layout) {
  const uint64_t size = layout.getTypeAllocSize(type);
  const uint64_t word = std::gcd<uint64_t>(size, 4);
  return llvm::ArrayType::get(llvm::IntegerType::get(type->getContext(), 8 * word), size / word);
}

uint64_t OffsetOf(llvm::Type* whole, unsigned part, const llvm::DataLayout& layout) {
  auto* record = llvm::dyn_cast<llvm::StructType>(whole);
  return record != nullptr ? layout.getStructLayout(record)->getElementOffset(part)
                           : part * layout.getTypeAllocSize(PartType(whole, part));
}

// False if it has more than numbers.
bool WriteBits(llvm::Constant& value, uint64_t offset, const llvm::DataLayout& layout,
               llvm::APInt& bits) {
  if (llvm::isa<llvm::UndefValue>(value) || value.isNullValue()) return true;
  if (PartCount(value.getType()) != 0 && !llvm::isa<llvm::ConstantExpr>(value)) {
    return llvm::all_of(llvm::seq(PartCount(value.getType())), [&](unsigned i) {
      return WriteBits(*value.getAggregateElement(i), offset + OffsetOf(value.getType(), i, layout),
                       layout, bits);
    });
  }
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
    bits.insertBits(integer->getValue(), 8 * offset);
  } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
    bits.insertBits(real->getValue().bitcastToAPInt(), 8 * offset);
  } else {
    return false;
  }
  return true;
}

bool KeepInWords(llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  llvm::Type* type = variable.getValueType();
  if (!variable.hasInitializer() || variable.use_empty() || !Holds(type)) return false;
  llvm::ArrayType* words = WordsFor(type, layout);
  llvm::Constant* old = variable.getInitializer();
  llvm::Constant* value =
      old->isNullValue() ? llvm::Constant::getNullValue(words) : llvm::PoisonValue::get(words);
  if (!old->isNullValue() && !llvm::isa<llvm::UndefValue>(old)) {
    llvm::APInt bits(layout.getTypeAllocSizeInBits(words), 0);
    if (!WriteBits(*old, 0, layout, bits)) return false;
    const unsigned width = words->getElementType()->getIntegerBitWidth();
    std::vector<llvm::Constant*> elements;
    for (unsigned at = 0; at < bits.getBitWidth(); at += width) {
      elements.push_back(llvm::ConstantInt::get(type->getContext(), bits.extractBits(width, at)));
    }
    value = llvm::ConstantArray::get(words, elements);
  }
  variable.setAlignment(variable.getPointerAlignment(layout));
  variable.replaceInitializer(value);
  return true;
}

// Visits the parts that are no aggregates with such an integer, each with its indices and offset.
void ForEachPart(llvm::Type* type, const llvm::DataLayout& layout,
                 llvm::function_ref<void(llvm::Type*, llvm::ArrayRef<unsigned>, uint64_t)> visit,
                 llvm::SmallVector<unsigned, 4> path = {}, uint64_t offset = 0) {
  if (!type->isAggregateType() || !Holds(type)) return visit(type, path, offset);
  path.push_back(0);
  for (unsigned& i = path.back(); i < PartCount(type); ++i) {
    ForEachPart(PartType(type, i), layout, visit, path, offset + OffsetOf(type, i, layout));
  }
}

bool AccessParts(llvm::Instruction& access) {
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const llvm::DataLayout& layout = access.getDataLayout();
  if (!type->isAggregateType() || !Holds(type) || layout.getTypeAllocSize(type) > kMaxSize) {
    return false;
  }
  llvm::IRBuilder<> builder(&access);
  const bool loads = llvm::isa<llvm::LoadInst>(access);
  Value* whole = loads ? llvm::PoisonValue::get(type) : access.getOperand(0);
  ForEachPart(type, layout, [&](llvm::Type* part, llvm::ArrayRef<unsigned> path, uint64_t offset) {
    Value* address = builder.CreateConstGEP1_32(builder.getInt8Ty(),
                                                llvm::getLoadStorePointerOperand(&access), offset);
    const llvm::Align align = llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), offset);
    if (loads) {
      Value* value = builder.CreateAlignedLoad(part, address, align, access.isVolatile());
      whole = builder.CreateInsertValue(whole, value, path);
    } else {
      builder.CreateAlignedStore(builder.CreateExtractValue(whole, path), address, align,
                                 access.isVolatile());
    }
  });
  if (loads) access.replaceAllUsesWith(whole);
  access.eraseFromParent();
  return true;
}

// The same address without such a type, where `pointer` is a step over one.
Value* ByBytes(llvm::IRBuilderBase& builder, Value* pointer) {
  auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer);
  if (step == nullptr || !step->getType()->isPointerTy() || !Holds(step->getSourceElementType())) {
    return pointer;
  }
  Value* base = step->getPointerOperand();
  if (llvm::isa<llvm::Constant>(base)) base = ByBytes(builder, base);
  return builder.CreatePtrAdd(
      base, llvm::emitGEPOffset(&builder, builder.GetInsertBlock()->getDataLayout(), step));
}

bool Respell(llvm::Instruction& instruction) {
  llvm::IRBuilder<> builder(&instruction);
  bool changed = false;
  for (llvm::Use& operand : instruction.operands()) {
    if (!llvm::isa<llvm::ConstantExpr>(operand)) continue;
    Value* pointer = ByBytes(builder, operand);
    changed |= pointer != operand;
    operand.set(pointer);
  }
  if (Value* pointer = ByBytes(builder, &instruction); pointer != &instruction) {
    instruction.replaceAllUsesWith(pointer);
    instruction.eraseFromParent();
    return true;
  }
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    llvm::Type* type = local->getAllocatedType();
    if (!Holds(type)) return changed;
    llvm::ArrayType* words = WordsFor(type, local->getDataLayout());
    local->setAllocatedType(words->getNumElements() == 1 ? words->getElementType() : words);
    // Members are written into a part of a word, which must not leave the word undefined.
    if (type->isAggregateType() && !local->isArrayAllocation()) {
      builder.SetInsertPoint(local->getParent(), std::next(local->getIterator()));
      builder.CreateAlignedStore(llvm::Constant::getNullValue(local->getAllocatedType()), local,
                                 local->getAlign());
    }
    return true;
  }
  return (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && AccessParts(instruction)) ||
         changed;
}

}  // namespace

bool KeepInWords(llvm::Module& module) {
  bool changed = false;
  for (llvm::GlobalVariable& variable : module.globals()) changed |= KeepInWords(variable);
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(InstructionsOf(function))) {
      changed |= Respell(instruction);
    }
  }
  return changed;
}

}  // namespace weft::legalize_integers
