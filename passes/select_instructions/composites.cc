#include "passes/select_instructions/composites.h"

#include <map>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/select_instructions/conversions.h"

namespace weft::selection {
namespace {

// How far Extract looks back, which keeps long chains of insertions linear.
constexpr unsigned kLookBack = 16;

const Type* PartType(const Type* type, llvm::ArrayRef<uint32_t> path) {
  for (const uint32_t index : path) type = type->Part(index);
  return type;
}

llvm::Constant* ConstantOf(Code& code, Id id) { return code.builder.facts(id).constant; }

bool IsUndef(Code& code, Id id) {
  return llvm::isa_and_nonnull<llvm::UndefValue>(ConstantOf(code, id));
}

bool IsDefined(const Lane& lane) { return lane.scalar != 0 || lane.vector != 0; }

// The value of `type` that has exactly these parts, or 0.
Id WholeOf(Code& code, const Type* type, llvm::ArrayRef<Id> parts) {
  if (parts.empty()) return 0;
  const auto first = code.Definition(parts[0]).operands;
  for (const auto [index, part] : llvm::enumerate(parts)) {
    const spirv::Instruction& origin = code.Definition(part);
    if (origin.opcode != Op::OpCompositeExtract || origin.operands.back() != index ||
        llvm::ArrayRef(origin.operands).drop_back() != llvm::ArrayRef(first).drop_back()) {
      return 0;
    }
  }
  const auto path = llvm::ArrayRef(first).drop_front().drop_back();
  return PartType(code.TypeOf(first[0]), path) == type ? Extract(code, first[0], path) : 0;
}

// The front end scales a matrix row by row.
Id MatrixTimesScalar(Code& code, const Type* type, llvm::ArrayRef<Id> rows) {
  Words factors;
  Id scalar = 0;
  bool precise = false;
  for (const Id row : rows) {
    const spirv::Instruction& product = code.Definition(row);
    if (product.opcode != Op::OpVectorTimesScalar) return 0;
    if (scalar != 0 && product.operands[1] != scalar) return 0;
    factors.push_back(product.operands[0]);
    scalar = product.operands[1];
    precise |= code.builder.facts(row).precise;
  }
  const Id matrix = WholeOf(code, type, factors);
  if (matrix == 0) return 0;
  const Id result = code.Pure(Op::OpMatrixTimesScalar, type, {matrix, scalar});
  code.builder.facts(result).precise = precise;
  return result;
}

// One step back from a component of a vector that was built here; the lane itself at the end.
Lane TraceLane(Code& code, Id vector, uint32_t index) {
  const spirv::Instruction& origin = code.Definition(vector);
  if (origin.opcode == Op::OpVectorShuffle) {
    const uint32_t pick = origin.operands[2 + index];
    const uint32_t left = code.TypeOf(origin.operands[0])->count;
    if (pick < left) return {.vector = origin.operands[0], .index = pick};
    return {.vector = origin.operands[1], .index = pick - left};
  }
  if (origin.opcode == Op::OpCompositeInsert) {
    if (origin.operands[2] == index) return LaneOfScalar(code, origin.operands[0]);
    return {.vector = origin.operands[1], .index = index};
  }
  if (origin.opcode == Op::OpCompositeConstruct) {
    uint32_t rest = index;
    for (const Id part : origin.operands) {
      const unsigned size = code.TypeOf(part)->Lanes();
      if (rest < size) return size == 1 ? LaneOfScalar(code, part) : Lane{0, part, rest};
      rest -= size;
    }
  }
  return {.vector = vector, .index = index};
}

// Follows a lane back to the value that first held it.
Lane Traced(Code& code, Lane lane) {
  for (unsigned step = 0; step < kLookBack && lane.scalar == 0 && lane.vector != 0; ++step) {
    if (llvm::Constant* constant = ConstantOf(code, lane.vector)) {
      llvm::Constant* part = constant->getAggregateElement(lane.index);
      if (part == nullptr) break;
      return LaneOfScalar(code, code.globals.Constant(part, code.TypeOf(lane.vector)->element));
    }
    const Lane next = TraceLane(code, lane.vector, lane.index);
    if (next.scalar == 0 && next.vector == lane.vector) break;
    lane = next;
  }
  return lane;
}

// The ways to make a vector from its lanes, with what each costs in instructions.
class VectorPlan {
 public:
  VectorPlan(Code& code, const Type* type, llvm::ArrayRef<Lane> lanes)
      : code_(code), lanes_(lanes) {
    bool all_signed = true;
    bool any_variable = false;
    for (const Lane& lane : lanes) {
      if (!IsDefined(lane)) continue;
      if (lane.scalar != 0 && ConstantOf(code, lane.scalar) != nullptr) {
        has_constants_ = true;
        continue;
      }
      any_variable = true;
      all_signed &= code.TypeOf(lane.vector != 0 ? lane.vector : lane.scalar)->Scalar()->is_signed;
      if (lane.vector == 0) {
        has_loose_scalars_ = true;
      } else if (!llvm::is_contained(sources_, lane.vector)) {
        sources_.push_back(lane.vector);
      }
    }
    type_ = code.types.WithSign(type, any_variable && all_signed);
  }

  unsigned Cost() const {
    if (sources_.size() == 1 && CountInPlace(sources_[0]) == llvm::count_if(lanes_, IsDefined)) {
      return 0;
    }
    return CanShuffle() ? 1 : std::min(ConstructCost(), InsertCost(BestBase()));
  }

  Id Build() {
    if (Cost() == 0) return sources_[0];
    if (sources_.empty() && !has_loose_scalars_) return ConstantLanes();
    if (CanShuffle() && (!has_constants_ || NeedsOtherVectors())) return Shuffle();
    const Id base = BestBase();
    return ConstructCost() <= InsertCost(base) ? ConstructFromRuns() : InsertInto(base);
  }

 private:
  // OpenCL's drivers turn SPIR-V back into LLVM IR, and not all can do so for a shuffle of two
  // lengths or a construction from vectors.
  bool CanShuffle() const {
    if (has_loose_scalars_ || sources_.size() + has_constants_ > 2) return false;
    if (!code_.builder.kernel() || sources_.empty()) return true;
    const Type* right = has_constants_ ? type_ : code_.TypeOf(sources_.back());
    return code_.TypeOf(sources_[0])->count == right->count;
  }

  // Whether constructing takes more than whole vectors and constants.
  bool NeedsOtherVectors() const {
    for (size_t i = 0; i < lanes_.size(); i += RunAt(i)) {
      if (lanes_[i].vector != 0 && !IsWhole(i, RunAt(i))) return true;
    }
    return false;
  }

  // How many lanes from `start` on come from the same vector.
  size_t RunAt(size_t start) const {
    size_t end = start + 1;
    const Id vector = lanes_[start].vector;
    if (vector == 0 || code_.builder.kernel()) return 1;
    const size_t size = code_.TypeOf(vector)->count;
    if (start + size <= lanes_.size() && IsWhole(start, size)) return size;
    while (end < lanes_.size() && lanes_[end].vector == vector) ++end;
    return end - start <= 4 ? end - start : 4;
  }

  bool IsWhole(size_t start, size_t size) const {
    const Id vector = lanes_[start].vector;
    if (code_.TypeOf(vector)->count != size) return false;
    for (size_t i = 0; i < size; ++i) {
      if (lanes_[start + i].vector != vector || lanes_[start + i].index != i) return false;
    }
    return true;
  }

  unsigned ConstructCost() const {
    unsigned cost = 1;
    for (size_t i = 0; i < lanes_.size(); i += RunAt(i)) {
      cost += lanes_[i].vector != 0 && !IsWhole(i, RunAt(i));
    }
    return cost;
  }

  bool IsInPlace(size_t index, Id base) const {
    return lanes_[index].vector == base && lanes_[index].index == index;
  }

  int64_t CountInPlace(Id base) const {
    if (code_.TypeOf(base)->count != lanes_.size()) return 0;
    return llvm::count_if(llvm::seq(lanes_.size()), [&](size_t i) { return IsInPlace(i, base); });
  }

  Id BestBase() const {
    Id best = 0;
    for (const Id source : sources_) {
      if (CountInPlace(source) > (best != 0 ? CountInPlace(best) : 0)) best = source;
    }
    return best;
  }

  unsigned InsertCost(Id base) const {
    if (base == 0) return UINT32_MAX;
    unsigned cost = 0;
    for (size_t i = 0; i < lanes_.size(); ++i) {
      if (IsDefined(lanes_[i]) && !IsInPlace(i, base)) cost += lanes_[i].vector != 0 ? 2 : 1;
    }
    return cost;
  }

  Id ScalarOf(const Lane& lane) {
    if (!IsDefined(lane)) return code_.globals.Undef(type_->element);
    const Id scalar = lane.scalar != 0 ? lane.scalar : Extract(code_, lane.vector, lane.index);
    return Convert(code_, scalar, type_->element);
  }

  Id Source(Id vector) {
    return Convert(code_, vector, code_.types.Vector(type_->element, code_.TypeOf(vector)->count));
  }

  // The constant lanes in their places, and zeros elsewhere.
  Id ConstantLanes() {
    llvm::Type* scalar = code_.types.Shape(type_->element);
    llvm::SmallVector<llvm::Constant*, 4> parts;
    for (const Lane& lane : lanes_) {
      llvm::Constant* constant = lane.scalar != 0 ? ConstantOf(code_, lane.scalar) : nullptr;
      const bool usable = constant != nullptr && constant->getType() == scalar;
      if (constant != nullptr && !usable) constant = constant->getAggregateElement(0U);
      parts.push_back(constant != nullptr ? constant : llvm::Constant::getNullValue(scalar));
    }
    return code_.globals.Constant(llvm::ConstantVector::get(parts), type_);
  }

  Id Shuffle() {
    const Id left = Source(sources_[0]);
    const Id right = has_constants_ ? ConstantLanes() : Source(sources_.back());
    const uint32_t left_size = code_.TypeOf(left)->count;
    Words picks;
    for (const auto [index, lane] : llvm::enumerate(lanes_)) {
      if (lane.vector == sources_[0] || !IsDefined(lane)) {
        picks.push_back(lane.index);
      } else {
        picks.push_back(left_size + (has_constants_ ? index : lane.index));
      }
    }
    return code_.Pure(Op::OpVectorShuffle, type_, {left, right}, picks);
  }

  Id ConstructFromRuns() {
    Words parts;
    for (size_t i = 0; i < lanes_.size(); i += RunAt(i)) {
      const size_t size = RunAt(i);
      if (size == 1) {
        parts.push_back(ScalarOf(lanes_[i]));
        continue;
      }
      Id run = Source(lanes_[i].vector);
      if (!IsWhole(i, size)) {
        Words picks;
        for (const Lane& lane : lanes_.slice(i, size)) picks.push_back(lane.index);
        run = code_.Pure(Op::OpVectorShuffle, code_.types.Vector(type_->element, size), {run, run},
                         picks);
      }
      parts.push_back(run);
    }
    return code_.Pure(Op::OpCompositeConstruct, type_, parts);
  }

  Id InsertInto(Id base) {
    Id result = Convert(code_, base, type_);
    for (uint32_t i = 0; i < lanes_.size(); ++i) {
      if (!IsDefined(lanes_[i]) || IsInPlace(i, base)) continue;
      result = code_.Pure(Op::OpCompositeInsert, type_, {ScalarOf(lanes_[i]), result}, i);
    }
    return result;
  }

  Code& code_;
  llvm::ArrayRef<Lane> lanes_;
  const Type* type_;
  llvm::SmallVector<Id, 4> sources_;
  bool has_constants_ = false;
  bool has_loose_scalars_ = false;  // that are in no vector
};

Id InsertOneByOne(Code& code, Id aggregate, llvm::ArrayRef<Insertion> insertions) {
  const Type* type = code.TypeOf(aggregate);
  for (const Insertion& insertion : insertions) {
    const Id value = Convert(code, insertion.value, PartType(type, insertion.path));
    aggregate = code.Pure(Op::OpCompositeInsert, type, {value, aggregate}, insertion.path);
  }
  return aggregate;
}

}  // namespace

Id Extract(Code& code, Id composite, llvm::ArrayRef<uint32_t> whole_path) {
  Words path(whole_path);
  for (unsigned step = 0; !path.empty(); ++step) {
    const Type* type = code.TypeOf(composite);
    if (!type->IsComposite()) break;  // a vector of one component
    if (path[0] >= type->count) return code.globals.Undef(PartType(type, path));
    llvm::Constant* constant = ConstantOf(code, composite);
    const spirv::Instruction& origin = code.Definition(composite);
    const auto operands = llvm::ArrayRef(origin.operands);

    if (type->Is(Op::OpTypeVector)) {
      const Lane lane = Traced(code, {.vector = composite, .index = path[0]});
      if (lane.scalar != 0) return lane.scalar;
      if (lane.vector == 0) return code.globals.Undef(type->element);
      composite = lane.vector;
      path = {lane.index};
    } else if (constant != nullptr && constant->getAggregateElement(path[0]) != nullptr) {
      composite =
          code.globals.Constant(constant->getAggregateElement(path[0]), type->Part(path[0]));
      path.erase(path.begin());
      continue;
    } else if (origin.opcode == Op::OpCompositeConstruct) {
      composite = operands[path[0]];
      path.erase(path.begin());
      continue;
    } else if (origin.opcode == Op::OpCopyLogical) {
      composite = operands[0];
      continue;
    } else if (origin.opcode == Op::OpCompositeInsert && step < kLookBack) {
      const auto written = operands.drop_front(2);
      const auto [mine, theirs] = std::ranges::mismatch(path, written);
      if (theirs == written.end()) {
        composite = operands[0];
        path.erase(path.begin(), mine);
        continue;
      }
      if (mine != path.end()) {
        composite = operands[1];
        continue;
      }
    }

    if (const auto& outer = code.Definition(composite); outer.opcode == Op::OpCompositeExtract) {
      path.insert(path.begin(), outer.operands.begin() + 1, outer.operands.end());
      composite = outer.operands[0];
    }
    return code.Pure(Op::OpCompositeExtract, PartType(code.TypeOf(composite), path), composite,
                     path);
  }
  return composite;
}

Id Construct(Code& code, const Type* type, llvm::ArrayRef<Id> parts) {
  Words converted;
  for (const auto [index, part] : llvm::enumerate(parts)) {
    converted.push_back(Convert(code, part, type->Part(index)));
  }
  if (converted.empty()) return code.globals.Null(type);
  if (const Id whole = WholeOf(code, type, converted)) return whole;
  if (type->Is(Op::OpTypeMatrix)) {
    if (const Id product = MatrixTimesScalar(code, type, converted)) return product;
  }
  return code.Pure(Op::OpCompositeConstruct, type, converted);
}

Id Insert(Code& code, Id aggregate, llvm::ArrayRef<Insertion> insertions) {
  // Whatever came before the last insertion of the whole is overwritten.
  for (size_t i = insertions.size(); i-- > 0;) {
    if (insertions[i].path.empty()) {
      aggregate = insertions[i].value;
      insertions = insertions.drop_front(i + 1);
      break;
    }
  }
  if (insertions.empty()) return aggregate;

  std::map<uint32_t, llvm::SmallVector<Insertion, 1>> by_part;
  for (const Insertion& insertion : insertions) {
    by_part[insertion.path[0]].push_back({insertion.path.drop_front(), insertion.value});
  }
  const Type* type = code.TypeOf(aggregate);
  const size_t untouched = type->count - by_part.size();
  const bool parts_are_free = ConstantOf(code, aggregate) != nullptr ||
                              code.Definition(aggregate).opcode == Op::OpCompositeConstruct;
  // An untouched part costs a word if it is at hand, and otherwise an instruction.
  const size_t affordable = parts_are_free ? 4 * by_part.size() + 8 : by_part.size() - 1;
  if (untouched > affordable || type->count > kMaxOperands) {
    return InsertOneByOne(code, aggregate, insertions);
  }
  Words parts;
  for (uint32_t i = 0; i < type->count; ++i) {
    const auto changes = by_part.find(i);
    const Id part = Extract(code, aggregate, i);
    parts.push_back(changes == by_part.end() ? part : Insert(code, part, changes->second));
  }
  return Construct(code, type, parts);
}

Lane LaneOfScalar(Code& code, Id scalar) {
  if (IsUndef(code, scalar)) return {};
  const spirv::Instruction& origin = code.Definition(scalar);
  if (origin.opcode == Op::OpCompositeExtract && origin.operands.size() == 2 &&
      code.TypeOf(origin.operands[0])->Is(Op::OpTypeVector)) {
    return {scalar, origin.operands[0], origin.operands[1]};
  }
  return {.scalar = scalar};
}

Lane LaneOfVector(Code& code, Id vector, uint32_t index) {
  if (!code.TypeOf(vector)->Is(Op::OpTypeVector)) return LaneOfScalar(code, vector);
  const Lane lane = {.vector = vector, .index = index};
  return ConstantOf(code, vector) != nullptr ? Traced(code, lane) : lane;
}

Id BuildVector(Code& code, const Type* type, llvm::ArrayRef<Lane> lanes) {
  if (llvm::none_of(lanes, IsDefined) || code.builder.failed()) return code.globals.Undef(type);
  if (lanes.size() == 1) {
    return lanes[0].scalar != 0 ? lanes[0].scalar : Extract(code, lanes[0].vector, lanes[0].index);
  }
  // Going back to the first sources may free the vectors between, but must not cost more than that.
  llvm::SmallVector<Lane, 4> traced;
  for (const Lane& lane : lanes) traced.push_back(Traced(code, lane));
  VectorPlan near(code, type, lanes);
  VectorPlan far(code, type, traced);
  return (far.Cost() <= near.Cost() ? far : near).Build();
}

Id SplattedScalar(Code& code, Id vector) {
  const Type* type = code.TypeOf(vector);
  if (!type->Is(Op::OpTypeVector)) return 0;
  if (llvm::Constant* constant = ConstantOf(code, vector)) {
    llvm::Constant* scalar = constant->getSplatValue();
    return scalar != nullptr ? code.globals.Constant(scalar, type->element) : 0;
  }
  const spirv::Instruction& origin = code.Definition(vector);
  if (origin.opcode == Op::OpCompositeConstruct && origin.operands.size() == type->count &&
      llvm::all_equal(origin.operands)) {
    return origin.operands[0];
  }
  if (origin.opcode == Op::OpVectorShuffle &&
      llvm::all_equal(llvm::drop_begin(origin.operands, 2))) {
    return Extract(code, vector, 0);
  }
  return 0;
}

}  // namespace weft::selection
