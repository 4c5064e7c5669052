#include "passes/import_resources/pointer_choices.h"

#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "passes/import_resources/handles.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/byte_address.h"

namespace weft::import_resources {
namespace {

using llvm::Instruction;
using llvm::Value;

// What is fixed about a pointer. Its operands are those of `getpointer`, then an index for each
// step.
struct Shape {
  Value* origin;  // a declaration of `getpointer`, or a member of a constant buffer
  int64_t offset;
  llvm::SmallVector<std::pair<llvm::Type*, int64_t>, 2> steps;  // an index's type and its scale

  bool operator==(const Shape&) const = default;
};

Value* BuildPointer(llvm::IRBuilderBase& builder, const Shape& shape,
                    llvm::ArrayRef<Value*> operands) {
  Value* pointer = shape.origin;
  if (auto* callee = llvm::dyn_cast<llvm::Function>(pointer)) {
    pointer = builder.CreateCall(callee, operands.take_front(callee->arg_size()));
  }
  for (const auto [step, index] : llvm::zip(shape.steps, operands.take_back(shape.steps.size()))) {
    pointer =
        builder.CreateGEP(llvm::ArrayType::get(builder.getInt8Ty(), step.second), pointer, index);
  }
  return builder.CreatePtrAdd(pointer, builder.getInt64(shape.offset));
}

// Choices that feed each other, with the pointers that enter them and the accesses that follow.
class Web {
 public:
  explicit Web(Instruction& first) : layout_(first.getDataLayout()) {
    const auto add = [&](Value* value) {
      if (IsChoice(value)) choices_.insert(llvm::cast<Instruction>(value));
    };
    add(&first);
    for (size_t i = 0; i < choices_.size(); ++i) {
      llvm::for_each(choices_[i]->operand_values(), add);
      llvm::for_each(choices_[i]->users(), add);
    }
  }

  llvm::ArrayRef<Instruction*> choices() const { return choices_.getArrayRef(); }

  bool Remove() {
    if (!FindSources() || !FindAccesses()) return false;
    llvm::IRBuilder<> builder(choices_[0]->getContext());
    const Copies which = Copy([&](const Source& source) { return builder.getInt32(source.shape); });
    std::vector<std::vector<Copies>> operands(shapes_.size());
    for (const auto [shape, example] : llvm::enumerate(examples_)) {
      for (size_t i = 0; i < sources_.find(example)->second.operands.size(); ++i) {
        operands[shape].push_back(CopyOperand(sources_.find(example)->second, i));
      }
    }
    for (Instruction* access : accesses_) Redirect(*access, which, operands);
    llvm::append_range(steps_, choices_);
    for (Instruction* old : steps_) old->dropAllReferences();
    for (Instruction* old : steps_) old->eraseFromParent();
    return true;
  }

 private:
  struct Source {
    unsigned shape = 0;
    llvm::SmallVector<Value*, 4> operands;
  };
  // For each choice of pointers, the same choice of something else.
  using Copies = llvm::DenseMap<const Value*, llvm::WeakTrackingVH>;

  bool FindSources() {
    for (Instruction* choice : choices_) {
      for (Value* pointer : Alternatives(*choice)) {
        if (!IsChoice(pointer) && !llvm::isa<llvm::UndefValue>(pointer) && !AddSource(pointer))
          return false;
      }
    }
    return llvm::any_of(shapes_, [](const Shape& shape) {
      return llvm::isa<llvm::Function>(shape.origin) ||
             shape.origin->getType()->getPointerAddressSpace() >= kFirstBufferAddressSpace;
    });
  }

  bool AddSource(Value* pointer) {
    const auto [root, offset] = ByteAddressOf(pointer, layout_);
    Shape shape = {root, offset.constant, {}};
    Source source;
    if (IsGetPointer(root)) {
      shape.origin = llvm::cast<llvm::CallInst>(root)->getCalledFunction();
      llvm::append_range(source.operands, llvm::cast<llvm::CallInst>(root)->args());
    } else if (!llvm::isa<llvm::GlobalVariable>(root)) {
      return false;
    }
    for (const ByteOffset::Term term : offset.terms) {
      if (term.scale <= 0) return false;
      shape.steps.emplace_back(term.index->getType(), term.scale);
      source.operands.push_back(term.index);
    }
    source.shape = llvm::find(shapes_, shape) - shapes_.begin();
    if (source.shape == shapes_.size()) {
      shapes_.push_back(shape);
      examples_.push_back(pointer);
    }
    sources_[pointer] = source;
    return true;
  }

  bool FindAccesses() {
    std::vector<Instruction*> pointers(choices_.begin(), choices_.end());
    while (!pointers.empty()) {
      Instruction* pointer = pointers.back();
      pointers.pop_back();
      for (const llvm::Use& use : pointer->uses()) {
        auto* user = llvm::cast<Instruction>(use.getUser());
        const std::optional<MemoryOperand> memory = MemoryOperandOf(*user);
        if (memory && memory->pointer == &use) {
          accesses_.push_back(user);
        } else if (llvm::isa<llvm::GetElementPtrInst>(user)) {
          steps_.push_back(user);
          pointers.push_back(user);
        } else if (!IsChoice(pointer) || !IsChoice(user)) {
          return false;
        }
      }
    }
    return true;
  }

  Copies Copy(llvm::function_ref<Value*(const Source&)> value_of) {
    Value* first = value_of(sources_.front().second);
    const bool is_fixed =
        llvm::all_of(llvm::make_second_range(sources_),
                     [&](const Source& source) { return value_of(source) == first; }) &&
        (llvm::isa<llvm::Constant>(first) || !HasUndefinedSource());
    Copies copies;
    for (Instruction* choice : choices_) {
      copies[choice] = first;
      if (is_fixed) continue;
      Instruction* copy = choice->clone();
      copy->mutateType(first->getType());
      copy->insertBefore(choice->getIterator());
      copies[choice] = copy;
    }
    if (is_fixed) return copies;
    for (Instruction* choice : choices_) {
      for (llvm::Use& use : Alternatives(*llvm::cast<Instruction>(copies[choice]))) {
        const auto* source = sources_.find(use.get());
        use.set(source != sources_.end() ? value_of(source->second)
                : IsChoice(use.get())    ? static_cast<Value*>(copies[use.get()])
                                         : llvm::PoisonValue::get(first->getType()));
      }
    }
    return copies;
  }

  bool HasUndefinedSource() const {
    return llvm::any_of(choices_, [](Instruction* choice) {
      return llvm::any_of(choice->operand_values(), llvm::IsaPred<llvm::UndefValue>);
    });
  }

  // A source of another shape may give any value, so it gives its own where that has the type.
  Copies CopyOperand(const Source& example, size_t i) {
    llvm::Type* type = example.operands[i]->getType();
    return Copy([&](const Source& source) -> Value* {
      const bool fits = i < source.operands.size() && source.operands[i]->getType() == type;
      return fits ? source.operands[i] : llvm::PoisonValue::get(type);
    });
  }

  void Redirect(Instruction& access, const Copies& which,
                llvm::ArrayRef<std::vector<Copies>> operands) {
    const llvm::Use& address = *MemoryOperandOf(access)->pointer;
    llvm::SmallVector<Instruction*, 2> steps;
    Value* choice = address.get();
    for (; !IsChoice(choice); choice = steps.back()->getOperand(0))
      steps.push_back(llvm::cast<Instruction>(choice));
    const auto aim = [&](Instruction& at, size_t shape) {
      llvm::IRBuilder<> builder(&at);
      Value* pointer = BuildPointer(builder, shapes_[shape],
                                    llvm::map_to_vector(operands[shape], [&](const Copies& copies) {
                                      return static_cast<Value*>(copies.lookup(choice));
                                    }));
      for (const Instruction* step : llvm::reverse(steps)) {
        Instruction* copy = builder.Insert(step->clone());
        copy->setOperand(0, pointer);
        pointer = copy;
      }
      at.setOperand(address.getOperandNo(), pointer);
    };
    for (size_t shape = 1; shape < shapes_.size(); ++shape) {
      llvm::IRBuilder<> builder(&access);
      Instruction* taken = nullptr;
      Instruction* other = nullptr;
      llvm::SplitBlockAndInsertIfThenElse(
          builder.CreateICmpEQ(which.lookup(choice), builder.getInt32(shape)), access.getIterator(),
          &taken, &other);
      Instruction* copy = access.clone();
      copy->insertBefore(taken->getIterator());
      aim(*copy, shape);
      if (!access.use_empty()) {
        auto* result = llvm::PHINode::Create(access.getType(), 2, "", access.getIterator());
        access.replaceAllUsesWith(result);
        result->addIncoming(copy, taken->getParent());
        result->addIncoming(&access, other->getParent());
      }
      access.moveBefore(other->getIterator());
    }
    aim(access, 0);
  }

  // StorageBuffer, Uniform and PushConstant, as Clang numbers them.
  static constexpr unsigned kFirstBufferAddressSpace = 11;

  const llvm::DataLayout& layout_;
  llvm::SetVector<Instruction*> choices_;
  llvm::MapVector<Value*, Source> sources_;
  std::vector<Shape> shapes_;
  std::vector<Value*> examples_;  // a source of each shape
  std::vector<Instruction*> steps_;
  std::vector<Instruction*> accesses_;
};

}  // namespace

bool IsChoice(const Value* value) {
  return llvm::isa<llvm::PHINode, llvm::SelectInst>(value) && value->getType()->isPointerTy();
}

llvm::User::op_range Alternatives(Instruction& choice) {
  return llvm::drop_begin(choice.operands(), llvm::isa<llvm::SelectInst>(choice) ? 1 : 0);
}

bool RemovePointerChoices(llvm::Function& function) {
  std::vector<Instruction*> choices;
  for (Instruction& instruction : InstructionsOf(function)) {
    if (IsChoice(&instruction)) choices.push_back(&instruction);
  }
  llvm::DenseSet<const Instruction*> seen;
  bool changed = false;
  for (Instruction* choice : choices) {
    if (seen.contains(choice)) continue;
    Web web(*choice);
    seen.insert_range(web.choices());
    changed |= web.Remove();
  }
  return changed;
}

}  // namespace weft::import_resources
