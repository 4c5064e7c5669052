// LLVM's optimizers make integers of any width, and SPIR-V has 8, 16, 32 and 64 bits. Arithmetic
// of another width up to 64 is done in 32 or 64 bits, on values whose upper bits are kept zero.
// In memory they are read and written in pieces of SPIR-V's widths. Those in an aggregate that is
// chosen or passed whole stay, for `select-instructions` to refuse.
//
//   %t = trunc i32 %x to i3             %t = and i32 %x, 7
//   %s = add i3 %t, 1             =>    %s = and i32 (add i32 %t, 1), 7
//   %r = zext i3 %s to i32              %r = %s

#include <algorithm>
#include <bit>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/legalize_integers/signatures.h"
#include "passes/legalize_integers/variables.h"
#include "passes/legalize_integers/wide.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/simplify.h"

namespace weft::legalize_integers {
namespace {

bool IsIllegal(const llvm::Type* type) { return IsOdd(type) || IsWide(type); }

bool Touches(const llvm::Instruction& instruction, bool (*matches)(const llvm::Type*)) {
  if (matches(instruction.getType())) return true;
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    return matches(variable->getAllocatedType());
  }
  return !llvm::isa<llvm::BinaryOperator, llvm::PHINode, llvm::SelectInst>(instruction) &&
         llvm::any_of(instruction.operand_values(),
                      [&](const llvm::Value* operand) { return matches(operand->getType()); });
}

bool TouchesIllegal(const llvm::Instruction& instruction) {
  return Touches(instruction, IsIllegal);
}

// Takes a value out of the aggregate that a load or an operation with overflow has put it in.
void Unbox(llvm::Instruction& instruction) {
  auto* member = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction);
  if (member == nullptr) return;
  const llvm::Type* whole = member->getAggregateOperand()->getType();
  if (!HoldsIllegal(whole) && llvm::none_of(whole->subtypes(), IsIllegal)) return;
  if (llvm::Value* value =
          llvm::FindInsertedValue(member->getAggregateOperand(), member->getIndices())) {
    member->replaceAllUsesWith(value);
  }
}

llvm::Type* Widened(llvm::Type* type) {
  if (!IsOdd(type)) return type;
  return type->getWithNewBitWidth(type->getScalarSizeInBits() < 32 ? 32 : 64);
}

class Widener {
 public:
  explicit Widener(llvm::Function& function)
      : function_(function), builder_(function.getContext()) {}

  void Run() {
    std::vector<llvm::Instruction*> originals;
    for (llvm::BasicBlock* block : ReversePostOrder(BlockSearch(function_))) {
      for (llvm::Instruction& instruction : *block) {
        if (Touches(instruction, IsOdd)) originals.push_back(&instruction);
      }
    }
    for (llvm::Instruction* original : originals) {
      builder_.SetInsertPoint(original);
      llvm::Value* result = Rewrite(*original);
      if (result != nullptr && IsOdd(original->getType())) {
        wide_[original] = result;
      } else if (result != nullptr) {
        original->replaceAllUsesWith(result);
      }
    }
    for (llvm::Instruction* original : originals) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(original)) FillPhi(*phi);
    }
    for (llvm::Instruction* store : stores_) store->eraseFromParent();
  }

 private:
  llvm::Value* Unsigned(llvm::Value* value) {
    llvm::Value* known = wide_.lookup(value);
    return known != nullptr ? known : builder_.CreateZExt(value, Widened(value->getType()));
  }

  llvm::Value* Signed(llvm::Value* value) {
    if (!IsOdd(value->getType())) return value;
    const unsigned spare =
        Widened(value->getType())->getScalarSizeInBits() - value->getType()->getScalarSizeInBits();
    return builder_.CreateAShr(builder_.CreateShl(Unsigned(value), spare), spare);
  }

  llvm::Value* Operand(llvm::Instruction& user, unsigned position, bool is_signed) {
    return is_signed ? Signed(user.getOperand(position)) : Unsigned(user.getOperand(position));
  }

  // `value` with the bits beyond those of `type` cleared.
  llvm::Value* Wrapped(llvm::Value* value, const llvm::Type* type) {
    if (!IsOdd(type)) return value;
    return builder_.CreateAnd(value, llvm::maskTrailingOnes<uint64_t>(type->getScalarSizeInBits()));
  }

  // The result in the widened type, or null if `instruction` stays.
  llvm::Value* Rewrite(llvm::Instruction& instruction) {
    llvm::Type* type = instruction.getType();
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
      const auto opcode = operation->getOpcode();
      const bool divides = opcode == llvm::Instruction::SDiv || opcode == llvm::Instruction::SRem;
      llvm::Value* left = Operand(instruction, 0, divides || opcode == llvm::Instruction::AShr);
      return Wrapped(builder_.CreateBinOp(opcode, left, Operand(instruction, 1, divides)), type);
    }
    if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
      llvm::Value* left = Operand(instruction, 0, compare->isSigned());
      return builder_.CreateICmp(compare->getPredicate(), left,
                                 Operand(instruction, 1, compare->isSigned()));
    }
    if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) return RewriteCast(*cast);
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return RewriteAccess(instruction);
    if (llvm::isa<llvm::PHINode>(instruction)) return builder_.CreatePHI(Widened(type), 2);
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
      choice->setCondition(Unsigned(choice->getCondition()));
      for (const auto& label : choice->cases()) {
        label.setValue(llvm::cast<llvm::ConstantInt>(Unsigned(label.getCaseValue())));
      }
    } else if (llvm::isa<llvm::GetElementPtrInst>(instruction)) {
      for (llvm::Use& index : instruction.operands()) index.set(Signed(index));
    } else if (llvm::isa<llvm::SelectInst, llvm::FreezeInst, llvm::ExtractElementInst,
                         llvm::InsertElementInst, llvm::ShuffleVectorInst>(instruction)) {
      llvm::Instruction* copy = instruction.clone();
      copy->mutateType(Widened(type));
      for (llvm::Use& operand : copy->operands()) operand.set(Unsigned(operand));
      return builder_.Insert(copy);
    }
    return nullptr;
  }

  // An `i56` is 32, 16 and 8 bits.
  llvm::Value* RewriteAccess(llvm::Instruction& access) {
    llvm::Type* type = llvm::getLoadStoreType(&access);
    if (type->isVectorTy()) return nullptr;
    const bool stores = llvm::isa<llvm::StoreInst>(access);
    llvm::Value* bits =
        stores ? Unsigned(access.getOperand(0)) : llvm::Constant::getNullValue(Widened(type));
    const unsigned size = access.getDataLayout().getTypeStoreSize(type);
    for (unsigned at = 0; at < size; at += std::bit_floor(size - at)) {
      llvm::Type* piece = builder_.getIntNTy(8 * std::bit_floor(size - at));
      llvm::Value* address = builder_.CreateConstGEP1_32(
          builder_.getInt8Ty(), llvm::getLoadStorePointerOperand(&access), at);
      const llvm::Align align = llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), at);
      if (stores) {
        builder_.CreateAlignedStore(builder_.CreateTrunc(builder_.CreateLShr(bits, 8 * at), piece),
                                    address, align, access.isVolatile());
        continue;
      }
      llvm::Value* part = builder_.CreateAlignedLoad(piece, address, align, access.isVolatile());
      bits = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(part, bits->getType()), 8 * at), bits);
    }
    if (stores) stores_.push_back(&access);
    return stores ? nullptr : Wrapped(bits, type);
  }

  llvm::Value* RewriteCast(llvm::CastInst& cast) {
    llvm::Type* type = Widened(cast.getType());
    const auto opcode = cast.getOpcode();
    if (opcode == llvm::Instruction::BitCast) return RewriteBitCast(cast);
    const bool is_signed = opcode == llvm::Instruction::SExt || opcode == llvm::Instruction::SIToFP;
    llvm::Value* source = Operand(cast, 0, is_signed);
    return Wrapped(cast.isIntegerCast() ? builder_.CreateIntCast(source, type, is_signed)
                                        : builder_.CreateCast(opcode, source, type),
                   cast.getType());
  }

  // Between an integer and a vector of integers, such as a mask and booleans.
  llvm::Value* RewriteBitCast(llvm::CastInst& cast) {
    llvm::Type* from = cast.getSrcTy();
    llvm::Type* to = cast.getDestTy();
    if (from == to) return Unsigned(cast.getOperand(0));
    if (!from->isIntOrIntVectorTy() || !to->isIntOrIntVectorTy()) return nullptr;
    if (from->isVectorTy() == to->isVectorTy()) return nullptr;
    llvm::Value* source = Unsigned(cast.getOperand(0));
    llvm::Value* result = llvm::Constant::getNullValue(Widened(to));
    for (uint64_t i = 0; i < PartCount(from); ++i) {
      llvm::Value* part =
          builder_.CreateZExtOrTrunc(builder_.CreateExtractElement(source, i), result->getType());
      result = builder_.CreateOr(builder_.CreateShl(part, i * from->getScalarSizeInBits()), result);
    }
    for (uint64_t i = 0; i < PartCount(to); ++i) {
      llvm::Value* part = builder_.CreateZExtOrTrunc(
          builder_.CreateLShr(source, i * to->getScalarSizeInBits()), Widened(to)->getScalarType());
      result = builder_.CreateInsertElement(result, Wrapped(part, to), i);
    }
    return result;
  }

  void FillPhi(llvm::PHINode& phi) {
    auto* wide = llvm::cast<llvm::PHINode>(wide_[&phi]);
    for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks())) {
      const int earlier = wide->getBasicBlockIndex(from);
      builder_.SetInsertPoint(from->getTerminator());
      wide->addIncoming(earlier >= 0 ? wide->getIncomingValue(earlier) : Unsigned(value), from);
    }
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> wide_;
  std::vector<llvm::Instruction*> stores_;  // that are replaced
};

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = WidenSignatures(*unit.ir);
  changed |= RespellVariables(*unit.ir);
  for (llvm::Function& function : *unit.ir) {
    if (llvm::none_of(InstructionsOf(function), TouchesIllegal)) continue;
    RemoveUnreachableBlocks(function);
    for (llvm::Instruction& instruction : InstructionsOf(function)) Unbox(instruction);
    SplitWideIntegers(function);
    Widener(function).Run();
    RemoveUnusedValues(function);
    changed = true;
  }
  return ChangedIf(changed);
}

Flaw Verify(const Unit& unit) {
  return FindLeftover(unit, TouchesIllegal, [](Unit& copy) { Run(copy, {}); });
}

}  // namespace
}  // namespace weft::legalize_integers

namespace weft::passes {

const Pass& LegalizeIntegers() {
  static constexpr Pass kPass = {
      .name = "legalize-integers",
      .summary = "Compute integers of other widths in 32 or 64 bits",
      .provides = {Property::kPlainIntegers},
      .invalidates = {Property::kStructured},
      .verify = legalize_integers::Verify,
      .applies = [](const Unit& unit) { return unit.language == Language::kIr; },
      .run = legalize_integers::Run,
  };
  return kPass;
}

}  // namespace weft::passes
