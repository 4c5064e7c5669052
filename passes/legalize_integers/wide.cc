#include "passes/legalize_integers/wide.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"

namespace weft::legalize_integers {
namespace {

using llvm::Instruction;
using llvm::Value;
using Words = llvm::SmallVector<Value*, 4>;  // the lowest first; none for "no such form"

constexpr unsigned kWord = 32;
// A product takes the square of its words.
constexpr unsigned kMaxWidth = 1024;

unsigned Width(const Value* value) { return value->getType()->getIntegerBitWidth(); }
unsigned WordsIn(unsigned width) { return llvm::divideCeil(width, kWord); }

class Splitter {
 public:
  explicit Splitter(llvm::Function& function)
      : function_(function), builder_(function.getContext()), word_(builder_.getInt32Ty()) {}

  void Run() {
    std::vector<Instruction*> originals;
    const auto is_wide = [](const Value* value) { return IsWide(value->getType()); };
    for (llvm::BasicBlock* block : ReversePostOrder(BlockSearch(function_))) {
      for (Instruction& it : *block) {
        if (is_wide(&it) || llvm::any_of(it.operand_values(), is_wide)) originals.push_back(&it);
      }
    }
    std::vector<llvm::PHINode*> phis;
    for (Instruction* original : originals) {
      builder_.SetInsertPoint(original);
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(original)) phis.push_back(phi);
      if (!is_wide(original)) {
        Consume(*original);
      } else if (Words words = Compute(*original); !words.empty()) {
        words_[original] = std::move(words);
      }
    }
    for (llvm::PHINode* phi : phis) FillPhis(*phi);
  }

 private:
  Words Each(unsigned count, llvm::function_ref<Value*(unsigned)> word) {
    return llvm::map_to_vector<4>(llvm::seq(count), word);
  }

  // Of an integer of any width.
  Words Unsigned(Value* value) {
    if (const auto known = words_.find(value); known != words_.end()) return known->second;
    return Each(WordsIn(Width(value)), [&](unsigned i) {
      return builder_.CreateZExtOrTrunc(i != 0 ? builder_.CreateLShr(value, i * kWord) : value,
                                        word_);
    });
  }

  // With the sign in the spare bits.
  Words Signed(Value* value) {
    Words words = Unsigned(value);
    if (const unsigned spare = words.size() * kWord - Width(value)) {
      words.back() = builder_.CreateAShr(builder_.CreateShl(words.back(), spare), spare);
    }
    return words;
  }

  Value* SignOf(const Words& words) { return builder_.CreateAShr(words.back(), kWord - 1); }

  // Cuts `words` to a width, or extends them with `filling`.
  Words Fit(Words words, unsigned width, Value* filling = nullptr) {
    words.resize(WordsIn(width), filling != nullptr ? filling : builder_.getInt32(0));
    if (width % kWord != 0) {
      words.back() =
          builder_.CreateAnd(words.back(), llvm::maskTrailingOnes<uint32_t>(width % kWord));
    }
    return words;
  }

  Words Add(const Words& a, const Words& b, Value* carry) {
    return Each(a.size(), [&](unsigned i) {
      Value* partial = builder_.CreateAdd(a[i], b[i]);
      Value* sum = builder_.CreateAdd(partial, builder_.CreateZExt(carry, word_));
      Value* first = builder_.CreateICmpULT(partial, a[i]);
      carry = builder_.CreateOr(first, builder_.CreateICmpULT(sum, partial));
      return sum;
    });
  }

  Words Multiply(const Words& a, const Words& b) {
    const Words zeros(a.size(), builder_.getInt32(0));
    Words sum = zeros;
    for (size_t i = 0; i < a.size(); ++i) {
      if (a[i] == zeros[0]) continue;
      Words low = zeros;
      Words high = zeros;
      for (size_t j = 0; i + j < a.size(); ++j) {
        if (b[j] == zeros[0]) continue;
        Value* pair =
            CallOperation(builder_, "spirv.OpUMulExtended", llvm::StructType::get(word_, word_),
                          {a[i], b[j]}, Effect::kPure);
        low[i + j] = builder_.CreateExtractValue(pair, 0);
        if (i + j + 1 < a.size()) high[i + j + 1] = builder_.CreateExtractValue(pair, 1);
      }
      sum = Add(Add(sum, low, builder_.getFalse()), high, builder_.getFalse());
    }
    return sum;
  }

  Value* Choose(Value* condition, Value* yes, Value* no) {
    auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition);
    return known == nullptr ? builder_.CreateSelect(condition, yes, no) : known->isOne() ? yes : no;
  }

  // Moves whole words by each bit of the amount, and then the bits that are left.
  Words Shift(Words words, Value* amount, bool is_left, Value* filling) {
    const auto source = [&](unsigned i, unsigned distance) {
      const unsigned from = is_left ? i - distance : i + distance;
      return from < words.size() ? words[from] : filling;
    };
    for (unsigned distance = 1; distance < words.size(); distance *= 2) {
      Value* moves = builder_.CreateIsNotNull(builder_.CreateAnd(amount, distance * kWord));
      words = Each(words.size(),
                   [&](unsigned i) { return Choose(moves, source(i, distance), words[i]); });
    }
    Value* bits = builder_.CreateAnd(amount, kWord - 1);
    if (bits == builder_.getInt32(0)) return words;
    const auto [forth, back] = is_left ? std::pair(Instruction::Shl, Instruction::LShr)
                                       : std::pair(Instruction::LShr, Instruction::Shl);
    // In two steps, since a shift by the whole width is undefined.
    Value* rest = builder_.CreateXor(bits, kWord - 1);
    return Each(words.size(), [&](unsigned i) {
      Value* entering = builder_.CreateBinOp(back, source(i, 1), builder_.getInt32(1));
      entering = builder_.CreateBinOp(back, entering, rest);
      return builder_.CreateOr(builder_.CreateBinOp(forth, words[i], bits), entering);
    });
  }

  Words Operate(llvm::BinaryOperator& operation) {
    const auto opcode = operation.getOpcode();
    Value* left = operation.getOperand(0);
    const Words a = opcode == Instruction::AShr ? Signed(left) : Unsigned(left);
    const Words b = Unsigned(operation.getOperand(1));
    if (operation.isBitwiseLogicOp()) {
      return Each(a.size(), [&](unsigned i) { return builder_.CreateBinOp(opcode, a[i], b[i]); });
    }
    if (operation.isShift()) {
      return Shift(a, b[0], opcode == Instruction::Shl,
                   opcode == Instruction::AShr ? SignOf(a) : builder_.getInt32(0));
    }
    if (opcode == Instruction::Add) return Add(a, b, builder_.getFalse());
    if (opcode == Instruction::Mul) return Multiply(a, b);
    if (opcode != Instruction::Sub) return {};
    return Add(a, Each(b.size(), [&](unsigned i) { return builder_.CreateNot(b[i]); }),
               builder_.getTrue());
  }

  // The highest word that differs decides, and only the last has a sign.
  Value* Compare(llvm::ICmpInst& compare) {
    const auto words = compare.isSigned() ? &Splitter::Signed : &Splitter::Unsigned;
    const Words a = (this->*words)(compare.getOperand(0));
    const Words b = (this->*words)(compare.getOperand(1));
    Value* result = builder_.getInt1(compare.isTrueWhenEqual());
    for (size_t i = 0; i < a.size(); ++i) {
      const auto predicate =
          i + 1 == a.size() ? compare.getPredicate() : compare.getUnsignedPredicate();
      Value* here = builder_.CreateICmp(predicate, a[i], b[i]);
      result = builder_.CreateSelect(builder_.CreateICmpEQ(a[i], b[i]), result, here);
    }
    return result;
  }

  // The type, address and alignment of the bytes that a load or store has for its i-th word.
  struct Piece {
    llvm::Type* type;
    Value* address;
    llvm::Align align;
  };
  Piece PieceOf(Instruction& access, unsigned i) {
    const unsigned bits = llvm::alignTo(llvm::getLoadStoreType(&access)->getIntegerBitWidth(), 8);
    return {builder_.getIntNTy(std::min(kWord, bits - i * kWord)),
            builder_.CreateConstGEP1_32(word_, llvm::getLoadStorePointerOperand(&access), i),
            llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), i * kWord / 8)};
  }

  Words Compute(Instruction& instruction) {
    const unsigned width = Width(&instruction);
    const unsigned count = WordsIn(width);
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
      const Words words = Operate(*operation);
      return words.empty() ? words : Fit(words, width);
    }
    switch (instruction.getOpcode()) {
      case Instruction::PHI:
        return Each(count, [&](unsigned) { return builder_.CreatePHI(word_, 2); });
      case Instruction::Freeze: {
        const Words words = Unsigned(instruction.getOperand(0));
        return Fit(Each(count, [&](unsigned i) { return builder_.CreateFreeze(words[i]); }), width);
      }
      case Instruction::BitCast:
        return IsWide(instruction.getOperand(0)->getType()) ? Unsigned(instruction.getOperand(0))
                                                            : Words();
      case Instruction::Trunc:
      case Instruction::ZExt:
        return Fit(Unsigned(instruction.getOperand(0)), width);
      case Instruction::SExt: {
        const Words words = Signed(instruction.getOperand(0));
        return Fit(words, width, SignOf(words));
      }
      case Instruction::Select: {
        const Words yes = Unsigned(instruction.getOperand(1));
        const Words no = Unsigned(instruction.getOperand(2));
        return Each(count,
                    [&](unsigned i) { return Choose(instruction.getOperand(0), yes[i], no[i]); });
      }
      case Instruction::Load:
        return instruction.isAtomic() ? Words() : Fit(Load(instruction), width);
      default:
        return {};
    }
  }

  Words Load(Instruction& load) {
    return Each(WordsIn(Width(&load)), [&](unsigned i) {
      const auto [type, address, align] = PieceOf(load, i);
      return builder_.CreateZExt(
          builder_.CreateAlignedLoad(type, address, align, load.isVolatile()), word_);
    });
  }

  // An instruction that takes a wide integer and gives none.
  void Consume(Instruction& instruction) {
    if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
      compare->replaceAllUsesWith(Compare(*compare));
    } else if (llvm::isa<llvm::TruncInst>(instruction)) {
      const Words words = Unsigned(instruction.getOperand(0));
      Value* result = builder_.CreateZExtOrTrunc(words[0], instruction.getType());
      if (Width(result) > kWord) {
        Value* high = builder_.CreateZExt(words[1], instruction.getType());
        result = builder_.CreateOr(result, builder_.CreateShl(high, kWord));
      }
      instruction.replaceAllUsesWith(result);
    } else if (llvm::isa<llvm::StoreInst>(instruction) && !instruction.isAtomic()) {
      const Words words = Unsigned(instruction.getOperand(0));
      for (unsigned i = 0; i < words.size(); ++i) {
        const auto [type, address, align] = PieceOf(instruction, i);
        builder_.CreateAlignedStore(builder_.CreateTrunc(words[i], type), address, align,
                                    instruction.isVolatile());
      }
      instruction.eraseFromParent();
    }
  }

  void FillPhis(llvm::PHINode& phi) {
    llvm::SmallDenseMap<llvm::BasicBlock*, Words> by_block;
    for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks())) {
      builder_.SetInsertPoint(from->getTerminator());
      Words& incoming = by_block[from];
      if (incoming.empty()) incoming = Unsigned(value);
      for (const auto [part, word] : llvm::zip(words_[&phi], incoming)) {
        llvm::cast<llvm::PHINode>(part)->addIncoming(word, from);
      }
    }
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  llvm::IntegerType* word_;
  llvm::DenseMap<Value*, Words> words_;
};

}  // namespace

bool IsWide(const llvm::Type* type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() > 64 &&
         type->getIntegerBitWidth() <= kMaxWidth;
}

void SplitWideIntegers(llvm::Function& function) { Splitter(function).Run(); }

}  // namespace weft::legalize_integers
