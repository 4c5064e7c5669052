// Clang holds a matrix as one long vector, and a shader's vectors have four components at most.
// This computes each component of a longer one on its own. Those in aggregates, globals or
// signatures stay, for `select-instructions` to refuse.
//
//   %s = fadd <6 x float> %a, %b                  %x = fadd float %a.4, %b.4
//   %x = extractelement <6 x float> %s, 4    =>

#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/simplify.h"

namespace weft::split_long_vectors {
namespace {

using llvm::Instruction;
using llvm::Value;
using Parts = llvm::SmallVector<Value*, 16>;

constexpr unsigned kMaxInShader = 4;
constexpr unsigned kMaxToSplit = 64;

// 0 for what is no vector.
unsigned Length(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 0;
}

bool IsLong(const llvm::Type* type) {
  return Length(type) > kMaxInShader && Length(type) <= kMaxToSplit;
}

bool TouchesLong(const Instruction& instruction) {
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
  return IsLong(variable != nullptr ? variable->getAllocatedType() : instruction.getType()) ||
         llvm::any_of(instruction.operand_values(),
                      [](const Value* operand) { return IsLong(operand->getType()); });
}

llvm::Type* AsArray(llvm::Type* vector) {
  return llvm::ArrayType::get(vector->getScalarType(), Length(vector));
}

// The scalar form of one of LLVM's generic intrinsics, or null.
llvm::Function* ScalarIntrinsic(Instruction& instruction) {
  auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr || call->getCalledFunction()->isTargetIntrinsic() ||
      !call->doesNotAccessMemory())
    return nullptr;
  llvm::SmallVector<llvm::Type*, 4> parameters;
  for (const Value* operand : call->args())
    parameters.push_back(operand->getType()->getScalarType());
  auto* type = llvm::FunctionType::get(call->getType()->getScalarType(), parameters, false);
  llvm::SmallVector<llvm::Type*, 2> overloads;
  if (!llvm::Intrinsic::getIntrinsicSignature(call->getIntrinsicID(), type, overloads))
    return nullptr;
  return llvm::Intrinsic::getOrInsertDeclaration(call->getModule(), call->getIntrinsicID(),
                                                 overloads);
}

// Each long vector is put together again for the users that stay. Where none does, that is dead.
class Splitter {
 public:
  explicit Splitter(llvm::Function& function)
      : function_(function), builder_(function.getContext()) {}

  void Run() {
    std::vector<Instruction*> originals;
    for (llvm::BasicBlock* block : ReversePostOrder(BlockSearch(function_))) {
      for (Instruction& instruction : *block) {
        if (TouchesLong(instruction)) originals.push_back(&instruction);
      }
    }
    for (Instruction* original : originals) {
      builder_.SetInsertPoint(original);
      Rewrite(*original);
    }
    for (const auto& [phi, parts] : phis_) FillPhis(*phi, parts);
    RemoveUnusedValues(function_);
  }

 private:
  // A scalar stands for all components.
  Value* Part(Value* value, unsigned i) {
    if (!value->getType()->isVectorTy()) return value;
    const auto known = parts_.find(value);
    return known != parts_.end() ? known->second[i]
                                 : builder_.CreateExtractElement(value, builder_.getInt32(i));
  }

  Value* Is(Value* index, unsigned i) {
    return builder_.CreateICmpEQ(builder_.CreateZExtOrTrunc(index, builder_.getInt32Ty()),
                                 builder_.getInt32(i));
  }

  Value* Choose(Value* condition, Value* yes, Value* no) {
    if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition))
      return known->isOne() ? yes : no;
    return builder_.CreateSelect(condition, yes, no);
  }

  Value* Address(Value* pointer, llvm::Type* vector, unsigned i) {
    return builder_.CreateConstGEP2_32(AsArray(vector), pointer, 0, i);
  }

  void Rewrite(Instruction& instruction) {
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      variable->setAllocatedType(AsArray(variable->getAllocatedType()));
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      Value* vector = store->getValueOperand();
      for (unsigned i = 0; i < Length(vector->getType()); ++i) {
        Value* part = Part(vector, i);
        builder_.CreateStore(part, Address(store->getPointerOperand(), vector->getType(), i),
                             store->isVolatile());
      }
      store->eraseFromParent();
    } else if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
      Value* vector = instruction.getOperand(0);
      Value* result = Part(vector, 0);
      for (unsigned i = 1; i < Length(vector->getType()); ++i) {
        Value* part = Part(vector, i);
        result = Choose(Is(instruction.getOperand(1), i), part, result);
      }
      instruction.replaceAllUsesWith(result);
    } else if (Length(instruction.getType()) != 0) {
      Split(instruction);
    }
  }

  void Split(Instruction& instruction) {
    Parts parts;
    for (unsigned i = 0; i < Length(instruction.getType()); ++i) {
      if (parts.emplace_back(Compute(instruction, i)) == nullptr) return;
    }
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      phis_.emplace_back(phi, parts);
      builder_.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
    }
    Value* whole = llvm::PoisonValue::get(instruction.getType());
    for (const auto [i, part] : llvm::enumerate(parts))
      whole = builder_.CreateInsertElement(whole, part, builder_.getInt32(i));
    parts_[whole] = parts;
    instruction.replaceAllUsesWith(whole);
  }

  // One component of the result, or null if `instruction` stays.
  Value* Compute(Instruction& instruction, unsigned i) {
    llvm::Type* type = instruction.getType();
    llvm::Type* scalar = type->getScalarType();
    if (llvm::isa<llvm::PHINode>(instruction)) return builder_.CreatePHI(scalar, 2);
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      return builder_.CreateLoad(scalar, Address(load->getPointerOperand(), type, i),
                                 load->isVolatile());
    }
    if (llvm::isa<llvm::InsertElementInst>(instruction)) {
      Value* old = Part(instruction.getOperand(0), i);
      return Choose(Is(instruction.getOperand(2), i), instruction.getOperand(1), old);
    }
    if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      const int from = shuffle->getMaskValue(i);
      if (from < 0) return llvm::PoisonValue::get(scalar);
      const unsigned length = Length(shuffle->getOperand(0)->getType());
      return Part(shuffle->getOperand(from / length), from % length);
    }
    if (llvm::Function* callee = ScalarIntrinsic(instruction)) {
      Parts operands;
      for (Value* operand : llvm::cast<llvm::CallInst>(instruction).args())
        operands.push_back(Part(operand, i));
      llvm::CallInst* call = builder_.CreateCall(callee, operands);
      call->copyMetadata(instruction);
      return call;
    }
    const bool is_by_component =
        instruction.isCast() ? Length(instruction.getOperand(0)->getType()) == Length(type)
                             : llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst,
                                         llvm::SelectInst, llvm::FreezeInst>(instruction);
    if (!is_by_component) return nullptr;
    Instruction* copy = instruction.clone();
    copy->mutateType(scalar);
    for (llvm::Use& operand : copy->operands()) operand.set(Part(operand, i));
    return builder_.Insert(copy);
  }

  void FillPhis(llvm::PHINode& phi, const Parts& parts) {
    for (const auto [i, part] : llvm::enumerate(parts)) {
      auto* scalar = llvm::cast<llvm::PHINode>(part);
      for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks())) {
        const int earlier = scalar->getBasicBlockIndex(from);
        builder_.SetInsertPoint(from->getTerminator());
        scalar->addIncoming(earlier >= 0 ? scalar->getIncomingValue(earlier) : Part(value, i),
                            from);
      }
    }
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<Value*, Parts> parts_;
  std::vector<std::pair<llvm::PHINode*, Parts>> phis_;
};

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (llvm::none_of(InstructionsOf(function), TouchesLong)) continue;
    RemoveUnreachableBlocks(function);
    Splitter(function).Run();
    changed = true;
  }
  return ChangedIf(changed);
}

}  // namespace
}  // namespace weft::split_long_vectors

namespace weft::passes {

const Pass& SplitLongVectors() {
  static constexpr Pass kPass = {
      .name = "split-long-vectors",
      .summary = "Compute a shader's vectors of more than four components as scalars",
      .invalidates = {Property::kStructured},
      .applies =
          [](const Unit& unit) {
            return unit.language == Language::kIr && !unit.target().HasPhysicalPointers();
          },
      .run = split_long_vectors::Run,
  };
  return kPass;
}

}  // namespace weft::passes
