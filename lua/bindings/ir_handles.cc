#include "lua/bindings/ir_handles.h"

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "lua/bindings/ir_details.h"
#include "lua/bindings/ir_edits.h"
#include "lua/bindings/ir_flow.h"
#include "lua/bindings/ir_globals.h"
#include "lua/bindings/ir_operands.h"
#include "pipeline/ir/operations.h"
#include "pipeline/run/properties.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

template <typename Range>
std::vector<Datum> WrapAll(const IrRef& owner, Range&& values) {
  std::vector<Datum> handles;
  for (llvm::Value& value : values) handles.push_back(owner.Wrap(&value));
  return handles;
}

// Of every value.

std::string Name(Call&, IrRef self) {
  if (self.value->hasName()) return self.value->getName().str();
  if (self.value->getType()->isVoidTy() || llvm::isa<llvm::Constant>(self.value)) return "";
  std::string name;
  llvm::raw_string_ostream stream(name);
  self.value->printAsOperand(stream, /*PrintType=*/false);
  return name.substr(1);
}

StringRef Kind(Call&, IrRef self) {
  const llvm::Value* value = self.value;
  if (llvm::isa<llvm::Instruction>(value)) return "instruction";
  if (llvm::isa<llvm::BasicBlock>(value)) return "block";
  if (llvm::isa<llvm::Function>(value)) return "function";
  if (llvm::isa<llvm::Argument>(value)) return "parameter";
  if (llvm::isa<llvm::GlobalValue>(value)) return "global";
  return llvm::isa<llvm::Constant>(value) ? "constant" : "metadata";
}

std::string Type(Call&, IrRef self) { return TypeText(self.value->getType()); }

std::string Text(Call&, IrRef self) {
  std::string text;
  llvm::raw_string_ostream(text) << *self.value;
  return StringRef(text).trim().str();
}

// In the order of the module, since that of a use list does not survive saving.
std::vector<Datum> Users(Call&, IrRef self) {
  llvm::SmallPtrSet<const llvm::Value*, 16> wanted;  // with the blocks and functions around them
  std::vector<Datum> users;
  if (!self.value->hasUseList()) return users;
  for (const llvm::User* user : self.value->users()) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
    if (instruction == nullptr) continue;
    wanted.insert({instruction, instruction->getParent(), instruction->getFunction()});
  }
  const auto among = [&](auto& list) {
    return llvm::make_filter_range(list, [&](llvm::Value& v) { return wanted.contains(&v); });
  };
  for (llvm::Function& function : among(*self.state->unit->ir)) {
    for (llvm::BasicBlock& block : among(function)) {
      llvm::append_range(users, WrapAll(self, among(block)));
    }
  }
  return users;
}

// Of functions and blocks.

std::vector<Datum> Blocks(Call&, const FunctionHandle& self) { return WrapAll(self, *self.get()); }

std::vector<Datum> Parameters(Call&, const FunctionHandle& self) {
  return WrapAll(self, self->args());
}

Iterator FunctionInstructions(Call&, const FunctionHandle& self) {
  return {WrapAll(self, llvm::instructions(self.get()))};
}

std::vector<Datum> BlockInstructions(Call&, const BlockHandle& self) {
  return WrapAll(self, *self.get());
}

Datum BlockParent(Call&, const BlockHandle& self) { return self.Wrap(self->getParent()); }

Datum Terminator(Call&, const BlockHandle& self) { return self.Wrap(self->getTerminator()); }

// Of instructions.

StringRef Opcode(Call&, const InstructionHandle& self) { return self->getOpcodeName(); }

Datum BlockOf(Call&, const InstructionHandle& self) { return self.Wrap(self->getParent()); }

Datum Next(Call&, const InstructionHandle& self) { return self.Wrap(self->getNextNode()); }

std::vector<Datum> Operands(Call&, const InstructionHandle& self) {
  std::vector<Datum> operands;
  for (const llvm::Use& use : VisibleOperands(*self.get()))
    operands.push_back(self.Wrap(use.get()));
  return operands;
}

Datum Callee(Call&, const InstructionHandle& self) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(self.get());
  return self.Wrap(call != nullptr ? call->getCalledOperand() : nullptr);
}

Datum Operation(Call&, const InstructionHandle& self) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(self.get());
  if (call == nullptr || call->getCalledFunction() == nullptr) return {};
  if (const llvm::Intrinsic::ID id = call->getIntrinsicID())
    return llvm::Intrinsic::getBaseName(id);
  const StringRef name = OperationName(call);
  return name.empty() ? Datum() : name;
}

bool IsConvergent(Call&, const InstructionHandle& self) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(self.get());
  return call != nullptr && call->isConvergent();
}

Datum Token(Call&, const InstructionHandle& self) {
  self.state->loose_ends.CompleteTokens(*self->getModule());
  // That may have made a call without a token anew.
  const auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(static_cast<llvm::Value*>(self.value));
  return self.Wrap(call != nullptr ? ConvergenceToken(*call) : nullptr);
}

constexpr Member kFunctionMembers[] = {
    Method<AddAttribute>("add_attribute"),
    Method<AddBlock>("add_block"),
    Getter<LlvmAttributesOf>("attributes"),
    Getter<Blocks>("blocks"),
    Getter<DeclarationOf>("declaration"),
    Method<FunctionInstructions>("instructions"),
    Getter<Kind>("kind"),
    Method<Loops>("loops"),
    Getter<Name>("name"),
    Getter<Parameters>("parameters"),
    Method<Regions>("regions"),
    Method<RemoveAttribute>("remove_attribute"),
    Method<Text>("text"),
    Getter<Type>("type"),
    Getter<Users>("users"),
    Getter<ScalarOf>("value"),
};

constexpr Member kBlockMembers[] = {
    Method<AppendInstruction>("append"),
    Getter<ContinueTarget>("continue_target"),
    Getter<InDivergentFlow>("divergent"),
    Method<Dominates>("dominates"),
    Getter<Dominator>("dominator"),
    Getter<BlockInstructions>("instructions"),
    Getter<Kind>("kind"),
    Getter<Merge>("merge"),
    Getter<Name>("name"),
    Getter<BlockParent>("parent"),
    Getter<Predecessors>("predecessors"),
    Getter<Successors>("successors"),
    Getter<Terminator>("terminator"),
    Method<Text>("text"),
    Getter<Type>("type"),
    Getter<ScalarOf>("value"),
};

constexpr Member kInstructionMembers[] = {
    Getter<LlvmAttributesOf>("attributes"),
    Getter<BlockOf>("block"),
    Method<BranchBefore>("branch_before"),
    Getter<Callee>("callee"),
    Getter<CasesOf>("cases"),
    Getter<IsConvergent>("convergent"),
    Getter<IsDivergent>("divergent"),
    Getter<ElementTypeOf>("element_type"),
    Getter<ElementsOf>("elements"),
    Method<EraseInstruction>("erase"),
    Getter<FlagsOf>("flags"),
    Getter<IncomingOf>("incoming"),
    Getter<IndicesOf>("indices"),
    Method<InsertAfter>("insert_after"),
    Method<InsertBefore>("insert_before"),
    Getter<Kind>("kind"),
    Getter<PlaceOf>("location"),
    Method<MoveBefore>("move_before"),
    Getter<Name>("name"),
    Getter<Next>("next"),
    Getter<Opcode>("opcode"),
    Getter<Operands>("operands"),
    Getter<Operation>("operation"),
    Getter<PredicateOf>("predicate"),
    Method<ReplaceInstruction>("replace"),
    Method<ReplaceUses>("replace_uses"),
    Method<SetIncoming>("set_incoming"),
    Method<SetOperand>("set_operand"),
    Method<SplitBlock>("split"),
    Method<Text>("text"),
    Getter<Token>("token"),
    Getter<TraitSetOf>("traits"),
    Getter<Type>("type"),
    Getter<IsUndefined>("undefined"),
    Getter<UnsignedOf>("unsigned"),
    Getter<Users>("users"),
    Getter<ScalarOf>("value"),
};

constexpr Member kValueMembers[] = {
    Method<AddAttribute>("add_attribute"),
    Getter<DeclarationOf>("declaration"),
    Getter<ElementTypeOf>("element_type"),
    Getter<ElementsOf>("elements"),
    Getter<InitializerOf>("initializer"),
    Getter<Kind>("kind"),
    Getter<Name>("name"),
    Method<RemoveAttribute>("remove_attribute"),
    Method<Text>("text"),
    Getter<Type>("type"),
    Getter<IsUndefined>("undefined"),
    Getter<UnsignedOf>("unsigned"),
    Getter<Users>("users"),
    Getter<ScalarOf>("value"),
};

}  // namespace

template <>
const Class& FunctionHandle::Descriptor() {
  static constexpr Class kClass = {"weft.Function", kFunctionMembers};
  return kClass;
}

template <>
const Class& BlockHandle::Descriptor() {
  static constexpr Class kClass = {"weft.Block", kBlockMembers};
  return kClass;
}

template <>
const Class& InstructionHandle::Descriptor() {
  static constexpr Class kClass = {"weft.Instruction", kInstructionMembers};
  return kClass;
}

template <>
const Class& ValueHandle::Descriptor() {
  static constexpr Class kClass = {"weft.Value", kValueMembers};
  return kClass;
}

llvm::Error IrRef::Check() const {
  if (llvm::Error error = UnitHandle{state}.Check()) return error;
  const Unit& unit = *state->unit;
  if (unit.form != Form::kIr) return Fail("stale handle: the unit is no longer LLVM IR");
  if (value == nullptr || &value->getContext() != unit.context.get()) {
    return Fail("stale handle: this part of the IR has been erased");
  }
  return llvm::Error::success();
}

Datum IrRef::Wrap(llvm::Value* other) const {
  if (other == nullptr) return {};
  const IrRef ref = {state, other};
  if (llvm::isa<llvm::Instruction>(other)) return InstructionHandle{ref};
  if (llvm::isa<llvm::BasicBlock>(other)) return BlockHandle{ref};
  if (llvm::isa<llvm::Function>(other)) return FunctionHandle{ref};
  return ValueHandle{ref};
}

llvm::Error Read(Slot slot, IrRef& ref) {
  for (const IrRef* held :
       std::initializer_list<IrRef*>{slot.GetIf<InstructionHandle>(), slot.GetIf<ValueHandle>(),
                                     slot.GetIf<BlockHandle>(), slot.GetIf<FunctionHandle>()}) {
    if (held == nullptr) continue;
    ref = *held;
    return ref.Check();
  }
  return slot.Mismatch("a value of the IR");
}

llvm::Error CheckHasIr(const UnitHandle& unit) {
  if (unit->form == Form::kIr) return llvm::Error::success();
  return Fail("the unit is " + RowOf(unit->form).phrase + " here, not LLVM IR");
}

llvm::Expected<Iterator> Functions(Call&, const UnitHandle& unit) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  const auto is_defined = [](const llvm::Function& function) { return !function.isDeclaration(); };
  return Iterator{WrapAll({unit.state, {}}, llvm::make_filter_range(*unit->ir, is_defined))};
}

llvm::Expected<Iterator> Globals(Call&, const UnitHandle& unit) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  return Iterator{WrapAll({unit.state, {}}, unit->ir->globals())};
}

llvm::Expected<Iterator> Instructions(Call&, const UnitHandle& unit) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  std::vector<Datum> all;
  for (llvm::Function& function : *unit->ir) {
    llvm::append_range(all, WrapAll({unit.state, {}}, llvm::instructions(function)));
  }
  return Iterator{std::move(all)};
}

llvm::Expected<Datum> FindGlobal(Call&, const UnitHandle& unit, StringRef name) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  return IrRef{unit.state, {}}.Wrap(unit->ir->getNamedValue(name));
}

Datum LocationRecord(const Location& location) {
  if (location.line == 0) return {};
  return Record{{"file", location.file}, {"line", location.line}, {"column", location.column}};
}

}  // namespace weft::lua
