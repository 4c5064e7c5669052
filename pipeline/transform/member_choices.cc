// SPIR-V names a struct's member by a constant, so an offset that may fall in several takes an
// access for each. A binary search finds the one:
//
//   load i32, (gep i32, @s, %i)    =>    %i < 4 ? load s.a[%i] : load s.b[%i - 4]

#include <algorithm>
#include <cassert>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "pipeline/transform/typed_memory.h"

namespace weft {
namespace {

constexpr int64_t kLargestScalar = 8;

// From `first` to `last`, `step` apart.
struct Offsets {
  int64_t Count() const { return first > last ? 0 : (last - first) / step + 1; }

  Offsets Within(int64_t least, int64_t most) const {
    least = std::max(least, first);
    most = std::min(most, last);
    return {least + llvm::mod(first - least, step), most - llvm::mod(most - first, step), step};
  }

  int64_t first;
  int64_t last;
  int64_t step;
};

llvm::Value* IsBetween(llvm::IRBuilderBase& builder, llvm::Value* bytes, int64_t first,
                       int64_t last) {
  if (first == last) return builder.CreateICmpEQ(bytes, builder.getInt32(first));
  if (first != 0) bytes = builder.CreateSub(bytes, builder.getInt32(first));
  return builder.CreateICmpULE(bytes, builder.getInt32(last - first));
}

}  // namespace

TypedMemory::Fork TypedMemory::ForkAt(const Place& place, uint64_t size) const {
  assert(place.open_size > 0);
  const auto length = static_cast<int64_t>(std::min<uint64_t>(size, Bounds::kFar));
  const Bounds bounds = BoundsOf(place.rest, layout_);
  const Congruence known = CongruenceOf(place.rest);
  Fork fork = {.step = known.modulus != 0 ? known.modulus : Bounds::kFar};
  // No access runs past the end of the memory.
  const bool is_all = place.path.size() == memory_.path.size();
  const Offsets all = Offsets{llvm::mod(known.remainder, fork.step),
                              place.open_size - (is_all ? length : 1), fork.step}
                          .Within(bounds.least, bounds.most);
  int64_t fitting = 0;
  int64_t missing = 0;
  int64_t end = 0;  // of the member before
  // A scalar's few ways to lie over an edge each get an arm, in which the offset is a constant.
  const auto add_edge = [&](int64_t edge) {
    if (length > kLargestScalar) return;
    const int64_t untaken = fork.arms.empty() ? 0 : fork.arms.back().last + 1;
    const Offsets over = all.Within(std::max(edge - length + 1, untaken),
                                    std::min(edge - 1, place.open_size - length));
    fitting += over.Count();
    for (int64_t at = over.first; at <= over.last; at += over.step) {
      fork.arms.push_back({std::nullopt, place.spelled, 0, at, at});
    }
  };
  const auto add = [&](std::optional<unsigned> member, llvm::Type* spelled, int64_t start) {
    if (SizeOf(spelled) == 0) return;
    missing += all.Within(end, start - length).Count();
    end = start + static_cast<int64_t>(SizeOf(spelled));
    add_edge(start);
    const Offsets inside = all.Within(start, end - length);
    fitting += inside.Count();
    if (inside.Count() != 0)
      fork.arms.push_back({member, spelled, start, inside.first, inside.last});
    add_edge(end);
  };
  if (std::cmp_less(SizeOf(place.spelled), place.open_size)) {
    add(std::nullopt, place.spelled, 0);
  } else {
    auto* record = llvm::cast<llvm::StructType>(place.spelled);
    const llvm::StructLayout& members = *layout_.getStructLayout(record);
    unsigned member = 0;
    for (const auto [element, spelled] : llvm::enumerate(record->elements())) {
      if (memory_.dialect.is_padding(spelled)) continue;
      add(member++, spelled, static_cast<int64_t>(members.getElementOffset(element)));
    }
  }
  missing += all.Within(end, place.open_size - length).Count();
  fork.may_miss = missing != 0;
  fork.may_cross = fitting + missing < all.Count();
  return fork;
}

bool TypedMemory::Choose(const Place& place, uint64_t size, llvm::Value*& result, ActionAt inside,
                         Action across) {
  if (choosing_ == Choosing::kBySelects && is_volatile_) return false;
  Fork fork = ForkAt(place, size);
  if (fork.arms.empty()) return !fork.may_cross || across();
  llvm::Value* bytes = CountUnits(builder_, place.rest, 1);
  const auto among_arms = [&] { return ChooseArm(place, fork, fork.arms, bytes, result, inside); };
  if (!fork.may_cross) return among_arms();
  llvm::Value* fits = nullptr;
  for (const Arm& arm : fork.arms) {
    llvm::Value* is_here = IsBetween(builder_, bytes, arm.first, arm.last);
    fits = fits != nullptr ? builder_.CreateOr(fits, is_here) : is_here;
  }
  fork.may_miss = false;
  return If(fits, result, among_arms, across);
}

bool TypedMemory::ChooseArm(const Place& place, const Fork& fork, llvm::ArrayRef<Arm> arms,
                            llvm::Value* bytes, llvm::Value*& result, ActionAt inside) {
  if (const size_t half = arms.size() / 2; half != 0) {
    return If(
        builder_.CreateICmpULT(bytes, builder_.getInt32(arms[half].first)), result,
        [&] { return ChooseArm(place, fork, arms.take_front(half), bytes, result, inside); },
        [&] { return ChooseArm(place, fork, arms.drop_front(half), bytes, result, inside); });
  }
  const Arm& arm = arms.front();
  const auto enter = [&] {
    ByteOffset rest = place.rest.Plus(-arm.start);
    if (arm.first == arm.last || guard_ != nullptr) rest = {arm.first - arm.start};
    if (arm.first != arm.last && guard_ != nullptr) {
      // Every arm runs, so those that do not count stay at their first place.
      llvm::Value* past = builder_.CreateSub(bytes, builder_.getInt32(arm.first));
      llvm::Value* steps = builder_.CreateUDiv(past, builder_.getInt32(fork.step));
      rest.terms = {{builder_.CreateSelect(guard_, steps, builder_.getInt32(0)),
                     fork.step,
                     {0, arm.last - arm.first}}};
    }
    Memory member = {memory_.pointer, memory_.type, place.path, arm.spelled, memory_.dialect};
    if (arm.member) member.path.push_back(builder_.getInt32(*arm.member));
    const llvm::SaveAndRestore narrowed(memory_, std::move(member));
    const llvm::SaveAndRestore chosen(is_chosen_, true);
    return inside(rest);
  };
  if (!fork.may_miss) return enter();
  return If(IsBetween(builder_, bytes, arm.first, arm.last), result, enter, [] { return true; });
}

bool TypedMemory::If(llvm::Value* condition, llvm::Value*& result, Action then, Action otherwise) {
  llvm::Instruction& next = *builder_.GetInsertPoint();
  llvm::Instruction* then_end = nullptr;
  llvm::Instruction* otherwise_end = nullptr;
  if (choosing_ == Choosing::kByBranches) {
    llvm::SplitBlockAndInsertIfThenElse(condition, next.getIterator(), &then_end, &otherwise_end);
  }
  const auto run = [&](Action action, llvm::Instruction* end, bool truth) {
    if (end != nullptr) {
      builder_.SetInsertPoint(end);
      return action();
    }
    llvm::Value* holds = truth ? condition : builder_.CreateNot(condition);
    const llvm::SaveAndRestore guarded(
        guard_, guard_ != nullptr ? builder_.CreateAnd(guard_, holds) : holds);
    return action();
  };
  llvm::Value* const before = result;
  if (!run(then, then_end, true)) return false;
  llvm::Value* const if_true = std::exchange(result, before);
  if (!run(otherwise, otherwise_end, false)) return false;
  builder_.SetInsertPoint(&next);
  if (if_true == result) return true;
  if (then_end == nullptr) {
    result = builder_.CreateSelect(condition, if_true, result);
    return true;
  }
  llvm::PHINode* merged = builder_.CreatePHI(result->getType(), 2);
  merged->addIncoming(if_true, then_end->getParent());
  merged->addIncoming(result, otherwise_end->getParent());
  result = merged;
  return true;
}

bool TypedMemory::Write(const Place& place, llvm::Value* value) {
  if (guard_ != nullptr && memory_.dialect.is_shared) return false;
  llvm::Value* address = AddressOf(place);
  if (guard_ != nullptr) {
    value = builder_.CreateSelect(guard_, value, builder_.CreateLoad(place.type, address));
  }
  builder_.CreateStore(value, address, is_volatile_);
  return true;
}

}  // namespace weft
