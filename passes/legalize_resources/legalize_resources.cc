// SPIR-V cannot keep a resource in a variable, a phi or a select. Any handle that constant
// propagation has not resolved becomes two numbers, which resource and which element, and each
// access chooses by them. Afterwards every handle is a direct `hlsl.handle` call, and no pointer is
// a phi or a select, or an offset that may lead to several members of a variable.
//
//   %h = select %c, handle(@a, 0), handle(@b, %i)         br %c, A, B
//   %v = load buffer(%h)[%n]                        =>    A: load buffer(handle(@a, 0))[%n]
//                                                         B: load buffer(handle(@b, %i))[%n]

#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "passes/legalize_resources/choices.h"
#include "passes/legalize_resources/loop_ends.h"
#include "passes/legalize_resources/members.h"
#include "passes/legalize_resources/tables.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/promote.h"
#include "pipeline/transform/simplify.h"

namespace weft::legalize_resources {
namespace {

using Resources = llvm::SmallSetVector<llvm::GlobalVariable*, 4>;

// The fields of a handle as data.
constexpr unsigned kWhich = 0;
constexpr unsigned kElement = 1;

bool IsAnyOperation(const llvm::Value* value) {
  return llvm::isa<llvm::CallInst>(value) && !OperationName(value).empty();
}

// The first handle that an operation takes and that is not direct.
llvm::Use* IndirectHandle(llvm::Instruction& instruction) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return nullptr;
  for (llvm::Use& argument : call->args()) {
    if (IsHandleType(argument->getType()) && !AsDirectHandle(argument) && IsAnyOperation(call) &&
        !IsAnyOperation(argument)) {
      return &argument;
    }
  }
  return nullptr;
}

bool HoldsHandleAsData(llvm::Instruction& instruction) {
  if (llvm::isa<llvm::CallInst>(instruction)) return IndirectHandle(instruction) != nullptr;
  if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    return ContainsHandle(step->getSourceElementType());
  }
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  return ContainsHandle((store != nullptr ? store->getValueOperand() : &instruction)->getType());
}

bool IsIllegal(llvm::Instruction& value) {
  return IsPointerChoice(value) || HoldsHandleAsData(value);
}

bool IsArray(const llvm::GlobalVariable& resource) {
  const std::optional<Declaration> declaration = Declaration::Of(resource);
  return !declaration || declaration->type().Is(DeclaredType::Kind::kArray);
}

class HandleLegalizer {
 public:
  explicit HandleLegalizer(Unit& unit) : unit_(unit) {}

  // Finds the direct handles that flow into data.
  void Survey(llvm::Function& function) {
    Tables tables(function);
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      if (IndirectHandle(instruction) != nullptr) {
        users_.push_back(&instruction);
        for (llvm::Value* operand : instruction.operands()) {
          if (IsHandleType(operand->getType()) && tables.IsUniform(operand))
            uniform_.insert(operand);
        }
      }
      const std::optional<DirectHandle> handle = AsDirectHandle(&instruction);
      if (!handle || llvm::all_of(instruction.users(), IsAnyOperation)) continue;
      escaped_.push_back(&instruction);
      numbers_.try_emplace(handle->resource, numbers_.size());
      by_type_[instruction.getType()].insert(handle->resource);
    }
  }

  bool Rewrite() {
    while (!users_.empty()) {
      llvm::Instruction* user = users_.back();
      users_.pop_back();
      llvm::Use* operand = IndirectHandle(*user);
      if (operand != nullptr && !Resolve(*user, *operand)) return false;
    }
    for (llvm::Instruction* handle : escaped_) Encode(*handle);
    return true;
  }

 private:
  struct Candidates {
    Resources resources;
    bool one_element = true;  // every way to the handle names it with the same index
    llvm::Value* element = nullptr;
  };

  Candidates CandidatesFor(llvm::Value* handle) {
    Candidates candidates;
    for (llvm::Value* leaf : ChoiceOf(handle).leaves) {
      if (llvm::isa<llvm::Constant>(leaf)) continue;
      const std::optional<DirectHandle> direct = AsDirectHandle(leaf);
      if (!direct) {
        candidates.resources.insert_range(by_type_[handle->getType()]);
        candidates.one_element = false;
        continue;
      }
      candidates.resources.insert(direct->resource);
      if (!IsArray(*direct->resource)) continue;
      if (candidates.element == nullptr) candidates.element = direct->index;
      candidates.one_element &=
          candidates.element == direct->index && llvm::isa<llvm::Constant>(direct->index);
    }
    return candidates;
  }

  bool Resolve(llvm::Instruction& user, llvm::Value* handle) {
    const Candidates candidates = CandidatesFor(handle);
    if (candidates.resources.empty()) {
      unit_.Error(user, "this uses a resource variable that is never assigned a resource");
      return false;
    }
    assert(llvm::all_of(candidates.resources, [&](auto* r) { return numbers_.contains(r); }));
    llvm::IRBuilder<> builder(&user);
    llvm::Value* which = builder.CreateExtractValue(handle, kWhich);
    const auto keys = llvm::map_to_vector(
        candidates.resources, [&](llvm::GlobalVariable* resource) { return numbers_[resource]; });
    auto& call = llvm::cast<llvm::CallInst>(user);
    const bool call_gives_pointer = call.getType()->isPointerTy();
    const bool runs_all = call_gives_pointer || (call.isConvergent() && !HasEffect(call));
    const auto adapt = [&](llvm::Instruction& copy, size_t position) {
      llvm::IRBuilder<> before(&copy);
      llvm::GlobalVariable* resource = candidates.resources[position];
      llvm::Value* element = before.getInt32(0);
      if (IsArray(*resource) && candidates.one_element) {
        element = candidates.element;
      } else if (IsArray(*resource)) {
        element = before.CreateExtractValue(handle, kElement);
        if (runs_all && keys.size() > 1 && !call_gives_pointer) {
          llvm::Value* chosen = before.CreateICmpEQ(which, before.getInt32(keys[position]));
          element = before.CreateSelect(chosen, element, before.getInt32(0));
        }
        // Lanes may have come here by different ways.
        if (!uniform_.contains(handle)) {
          element = CallOperation(before, IrOp::kNonUniform, element->getType(), {element});
        }
      }
      copy.replaceUsesOfWith(
          handle, CallOperation(before, IrOp::kHandle, handle->getType(), {resource, element}));
    };
    llvm::append_range(users_, runs_all ? RunAllAndSelect(user, which, keys, adapt)
                                        : BranchAround(user, which, keys, adapt));
    return true;
  }

  void Encode(llvm::Instruction& handle) {
    const DirectHandle direct = *AsDirectHandle(&handle);
    llvm::IRBuilder<> builder(&handle);
    llvm::Value* data =
        builder.CreateInsertValue(llvm::PoisonValue::get(handle.getType()),
                                  builder.getInt32(numbers_[direct.resource]), kWhich);
    data = builder.CreateInsertValue(
        data, builder.CreateZExtOrTrunc(direct.index, builder.getInt32Ty()), kElement);
    for (llvm::Use& use : llvm::make_early_inc_range(handle.uses())) {
      if (!IsAnyOperation(use.getUser())) use.set(data);
    }
  }

  Unit& unit_;
  std::vector<llvm::Instruction*> users_;
  std::vector<llvm::Instruction*> escaped_;
  llvm::DenseSet<const llvm::Value*> uniform_;
  llvm::DenseMap<llvm::GlobalVariable*, unsigned> numbers_;
  llvm::DenseMap<llvm::Type*, Resources> by_type_;
};

// A handle may only come from `hlsl.handle`, and only go to an operation.
bool CheckBoundaries(Unit& unit, llvm::Function& function) {
  for (llvm::Instruction& instruction : InstructionsOf(function)) {
    for (llvm::Value* operand : instruction.operands()) {
      if (!ContainsHandle(operand->getType())) continue;
      const bool is_call = llvm::isa<llvm::CallInst>(instruction);
      if (llvm::isa<llvm::Argument>(operand) || llvm::isa<llvm::ReturnInst>(instruction) ||
          (is_call && !(IsAnyOperation(&instruction) && IsHandleType(operand->getType())))) {
        unit.Error(instruction,
                   "a resource cannot be passed to or from a function that is not inlined");
        return false;
      }
      if (!is_call && llvm::isa<llvm::CallInst>(operand) && !AsDirectHandle(operand)) {
        unit.Error(*llvm::cast<llvm::CallInst>(operand),
                   "a resource that is made at run time cannot be chosen at run time as well");
        return false;
      }
    }
  }
  return true;
}

Outcome LegalizeHandles(Unit& unit) {
  std::vector<llvm::Function*> functions;
  for (llvm::Function& function : *unit.ir) {
    if (llvm::any_of(InstructionsOf(function), HoldsHandleAsData)) functions.push_back(&function);
  }
  if (functions.empty()) return Outcome::kUnchanged;
  HandleLegalizer legalizer(unit);
  for (llvm::Function* function : functions) {
    CleanUp(*function);
    RemoveUnusedValues(*function);
    if (!CheckBoundaries(unit, *function)) return Outcome::kFailed;
    legalizer.Survey(*function);
  }
  if (!legalizer.Rewrite()) return Outcome::kFailed;
  RetypeHandleData(*unit.ir);
  for (llvm::Function* function : functions) CleanUp(*function);
  return Outcome::kChanged;
}

// A choice of buffers first becomes a choice of pointers, so handles go first.
Outcome LegalizeChoices(Unit& unit) {
  const auto has_illegal = [&](llvm::Function& function) {
    return llvm::any_of(InstructionsOf(function), IsIllegal);
  };
  if (llvm::none_of(*unit.ir, has_illegal)) return Outcome::kUnchanged;
  Outcome outcome = LegalizeHandles(unit);
  if (outcome == Outcome::kFailed || HasPhysicalPointers(*unit.ir)) return outcome;
  for (llvm::Function& function : *unit.ir) {
    const Outcome pointers = LegalizePointerChoices(unit, function);
    if (pointers == Outcome::kFailed) return pointers;
    if (pointers == Outcome::kUnchanged) continue;
    RemoveUnusedValues(function);
    CleanUp(function);
    outcome = pointers;
  }
  return outcome;
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  bool marked = false;
  for (llvm::Function& function : *unit.ir) marked |= MarkHandlesThatLeaveLoops(function);
  const Outcome outcome = std::max(ChangedIf(marked), LegalizeChoices(unit));
  const bool has_offsets = unit.language == Language::kIr && unit.target().IsSpirv() &&
                           !unit.target().HasPhysicalPointers();
  return has_offsets && outcome != Outcome::kFailed ? std::max(outcome, LegalizeMemberChoices(unit))
                                                    : outcome;
}

Flaw Verify(const Unit& unit) { return FindInstruction(unit, IsIllegal); }

bool ReliesOn(const Unit& unit, Property need) {
  if (need == Property::kInlined) return Verify(unit).has_value();
  // A shader's parameter is a resource only once an entry point passes one.
  return llvm::any_of(*unit.ir,
                      [](const llvm::Function& function) {
                        return AttributesOf(function).Has(Attr::kShader) &&
                               llvm::any_of(function.args(), [](const llvm::Argument& it) {
                                 return !it.use_empty() && (it.getType()->isPointerTy() ||
                                                            ContainsHandle(it.getType()));
                               });
                      }) &&
         Verify(unit);
}

}  // namespace
}  // namespace weft::legalize_resources

namespace weft::passes {

const Pass& LegalizeResources() {
  static constexpr std::string_view kIncludes[] = {"promote-variables"};
  static constexpr Pass kPass = {
      .name = "legalize-resources",
      .summary = "Turn run-time choices of resources and pointers into indices and branches",
      .needs = {Property::kWrapped, Property::kInlined},
      .provides = {Property::kDirectResources},
      .invalidates = {Property::kReducible, Property::kStructured},
      .includes = kIncludes,
      .verify = legalize_resources::Verify,
      .relies_on = legalize_resources::ReliesOn,
      .run = legalize_resources::Run,
  };
  return kPass;
}

}  // namespace weft::passes
