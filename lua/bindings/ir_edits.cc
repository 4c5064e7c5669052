#include "lua/bindings/ir_edits.h"

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "lua/bindings/ir_calls.h"
#include "lua/bindings/ir_operands.h"
#include "lua/bindings/ir_text.h"
#include "lua/bindings/loose_ends.h"
#include "pipeline/analysis/merge_markers.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

llvm::Expected<llvm::Instruction*> Make(const IrRef& owner, Slot what, llvm::Function& user) {
  owner.state->PrepareToAdd();
  if (what.type() == LUA_TTABLE) return MakeCall(what, user);
  StringRef text;
  if (llvm::Error error = Read(what, text)) return error;
  std::vector<Slot> arguments;
  for (int i = what.index() + 1; i <= lua_gettop(what.state()); ++i) {
    arguments.emplace_back(what.state(), i);
  }
  return ParseInstruction(text, arguments, user);
}

// It takes the location of `neighbour`. LLVM wants one on each call in a function that has any.
Datum Place(const IrRef& owner, llvm::Instruction& made, llvm::BasicBlock& block,
            llvm::BasicBlock::iterator place, const llvm::Instruction* neighbour) {
  made.insertInto(&block, place);
  if (neighbour != nullptr) made.setDebugLoc(neighbour->getDebugLoc());
  llvm::DISubprogram* scope = block.getParent()->getSubprogram();
  if (!made.getDebugLoc() && scope != nullptr && llvm::isa<llvm::CallBase>(made)) {
    made.setDebugLoc(llvm::DILocation::get(made.getContext(), 0, 0, scope));
  }
  owner.state->Touch();
  return owner.Wrap(&owner.state->loose_ends.AwaitToken(made));
}

// Variables belong in the entry block, and the token of a function or loop in its first block.
bool StaysInHead(const llvm::Instruction& instruction) {
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    return variable->isStaticAlloca();
  }
  const auto* token = llvm::dyn_cast<llvm::ConvergenceControlInst>(&instruction);
  return token != nullptr && !token->isAnchor();
}

llvm::Expected<llvm::BasicBlock*> Split(const InstructionHandle& self) {
  llvm::BasicBlock& head = *self->getParent();
  if (head.getTerminator() == nullptr) return Fail("a block without a terminator cannot be split");
  if (llvm::isa<llvm::PHINode>(self.get())) return Fail("a block cannot be split at a phi");
  llvm::SmallVector<llvm::Instruction*> staying;
  for (llvm::Instruction& later : llvm::make_range(self->getIterator(), head.end())) {
    if (StaysInHead(later)) staying.push_back(&later);
  }
  llvm::BasicBlock* rest = head.splitBasicBlock(self->getIterator());
  for (llvm::Instruction* instruction : staying) {
    instruction->moveBefore(head.getTerminator()->getIterator());
  }
  self.state->Touch();
  return rest;
}

}  // namespace

llvm::Error SetOperand(Call&, const InstructionHandle& self, int64_t position, Slot value) {
  const llvm::MutableArrayRef<llvm::Use> operands = VisibleOperands(*self.get());
  if (position < 1 || position > std::ssize(operands)) {
    return Fail("there is no operand " + llvm::Twine(position) + " among " +
                llvm::Twine(operands.size()));
  }
  llvm::Use& use = operands[position - 1];
  llvm::Expected<llvm::Value*> replacement =
      ReadOperand(value, *self->getFunction(), use->getType());
  if (!replacement) return replacement.takeError();
  if (*replacement == use.get()) return llvm::Error::success();
  use.set(*replacement);
  self.state->Touch();
  return llvm::Error::success();
}

llvm::Error ReplaceUses(Call&, const InstructionHandle& self, Slot value) {
  llvm::Expected<llvm::Value*> replacement =
      ReadOperand(value, *self->getFunction(), self->getType());
  if (!replacement) return replacement.takeError();
  if (*replacement == self.get()) return Fail("an instruction cannot replace itself");
  if (!self->use_empty()) self.state->Touch();
  // The replacement is often computed from the old value.
  self->replaceUsesWithIf(*replacement,
                          [&](llvm::Use& use) { return use.getUser() != *replacement; });
  return llvm::Error::success();
}

llvm::Error ReplaceInstruction(Call& call, const InstructionHandle& self, Slot value) {
  // One without a result, such as a branch, just gives way.
  if (!self->getType()->isVoidTy()) {
    if (llvm::Error error = ReplaceUses(call, self, value)) return error;
  }
  return EraseInstruction(call, self);
}

llvm::Error EraseInstruction(Call&, const InstructionHandle& self) {
  if (!self->use_empty()) return Fail("this instruction is still in use, so it cannot be erased");
  self->eraseFromParent();
  self.state->Touch();
  return llvm::Error::success();
}

llvm::Error SetIncoming(Call&, const InstructionHandle& self, const BlockHandle& from, Slot value) {
  auto* phi = llvm::dyn_cast<llvm::PHINode>(self.get());
  if (phi == nullptr) return Fail("only a phi has incoming values");
  if (from->getParent() != phi->getFunction()) return Fail("the block is of another function");
  llvm::Value* incoming = nullptr;
  if (!value.IsNil()) {
    llvm::Error error = ReadOperand(value, *phi->getFunction(), phi->getType()).moveInto(incoming);
    if (error) return error;
  }
  phi->removeIncomingValueIf([&](unsigned i) { return phi->getIncomingBlock(i) == from.get(); },
                             /*DeletePHIIfEmpty=*/false);
  // LLVM wants an entry for each edge, and the branch may be yet to come.
  const auto edges = llvm::count(llvm::successors(from.get()), phi->getParent());
  for (int i = 0; incoming != nullptr && (i == 0 || i < edges); ++i) {
    phi->addIncoming(incoming, from.get());
  }
  self.state->Touch();
  return llvm::Error::success();
}

llvm::Error MoveBefore(Call&, const InstructionHandle& self, const InstructionHandle& other) {
  if (self->getFunction() != other->getFunction()) {
    return Fail("an instruction cannot move to another function");
  }
  if (self.get() == other.get() || self->getNextNode() == other.get())
    return llvm::Error::success();
  self->moveBefore(other->getIterator());
  self.state->Touch();
  return llvm::Error::success();
}

llvm::Expected<Datum> InsertBefore(Call&, const InstructionHandle& self, Slot what) {
  llvm::Expected<llvm::Instruction*> made = Make(self, what, *self->getFunction());
  if (!made) return made.takeError();
  return Place(self, **made, *self->getParent(), self->getIterator(), self.get());
}

llvm::Expected<Datum> InsertAfter(Call&, const InstructionHandle& self, Slot what) {
  llvm::Expected<llvm::Instruction*> made = Make(self, what, *self->getFunction());
  if (!made) return made.takeError();
  llvm::BasicBlock& block = *self->getParent();
  auto place = std::next(self->getIterator());
  // Phis stay together.
  while (!llvm::isa<llvm::PHINode>(*made) && place != block.end() &&
         llvm::isa<llvm::PHINode>(*place)) {
    ++place;
  }
  return Place(self, **made, block, place, self.get());
}

llvm::Expected<Datum> AppendInstruction(Call&, const BlockHandle& self, Slot what) {
  llvm::Expected<llvm::Instruction*> made = Make(self, what, *self->getParent());
  if (!made) return made.takeError();
  llvm::BasicBlock& block = *self.get();
  auto place = block.end();
  if (llvm::isa<llvm::PHINode>(*made)) {
    place = block.getFirstNonPHIIt();
  } else if (llvm::Instruction* last = block.getTerminator(); last && !(*made)->isTerminator()) {
    llvm::Instruction* marker = last->getPrevNode();
    place = (marker != nullptr && IsMergeMarker(*marker) ? marker : last)->getIterator();
  }
  return Place(self, **made, block, place, block.empty() ? nullptr : &block.back());
}

llvm::Expected<Datum> AddBlock(Call&, const FunctionHandle& self, std::optional<StringRef> name) {
  if (self->empty()) return Fail("@" + self->getName() + " has no body");
  if (name && name->contains('\0')) return Fail("a name cannot hold a null character");
  self.state->Touch();
  return self.Wrap(llvm::BasicBlock::Create(self->getContext(), name.value_or(""), self.get()));
}

llvm::Expected<Datum> SplitBlock(Call&, const InstructionHandle& self) {
  llvm::Expected<llvm::BasicBlock*> rest = Split(self);
  if (!rest) return rest.takeError();
  return self.Wrap(*rest);
}

llvm::Expected<Results> BranchBefore(Call&, const InstructionHandle& self, Slot condition) {
  llvm::Function& function = *self->getFunction();
  llvm::LLVMContext& context = function.getContext();
  llvm::Expected<llvm::Value*> test =
      ReadOperand(condition, function, llvm::Type::getInt1Ty(context));
  if (!test) return test.takeError();
  llvm::BasicBlock* head = self->getParent();
  llvm::Expected<llvm::BasicBlock*> rest = Split(self);
  if (!rest) return rest.takeError();

  const auto add_side = [&] {
    llvm::BasicBlock* side = llvm::BasicBlock::Create(context, "", &function, *rest);
    llvm::BranchInst::Create(*rest, side)->setDebugLoc(self->getDebugLoc());
    return side;
  };
  llvm::BasicBlock* yes = add_side();
  llvm::BasicBlock* no = add_side();
  head->getTerminator()->eraseFromParent();
  llvm::BranchInst::Create(yes, no, *test, head)->setDebugLoc(self->getDebugLoc());
  return Results{{self.Wrap(yes), self.Wrap(no)}};
}

}  // namespace weft::lua
