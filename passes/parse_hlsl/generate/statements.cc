// Statements become blocks, and loops become convergence tokens: only here is it known that a block
// before a `break` belongs to its loop. Code that no path reaches is left out.

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/generate/generator.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

llvm::Metadata* Word(llvm::LLVMContext& context, uint32_t value) {
  return llvm::ConstantAsMetadata::get(
      llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value));
}

void AddBranchHint(llvm::Instruction* branch, Annotations annotations) {
  constexpr llvm::StringLiteral kHint = "hlsl.controlflow.hint";
  const bool is_branch = Find(annotations, Attr::kBranch) != nullptr;
  if (!is_branch && Find(annotations, Attr::kFlatten) == nullptr) return;
  llvm::LLVMContext& context = branch->getContext();
  branch->setMetadata(kHint, llvm::MDNode::get(context, {llvm::MDString::get(context, kHint),
                                                         Word(context, is_branch ? 1 : 2)}));
}

void AddLoopHint(llvm::Instruction* back_edge, Annotations annotations) {
  llvm::LLVMContext& context = back_edge->getContext();
  llvm::SmallVector<llvm::Metadata*, 2> hint;
  if (const Annotation* unroll = Find(annotations, Attr::kUnroll)) {
    const bool has_count = !unroll->arguments.empty() &&
                           unroll->arguments[0]->Is(Expr::Kind::kInteger) &&
                           unroll->arguments[0]->integer > 0;
    hint = {llvm::MDString::get(context,
                                has_count ? "llvm.loop.unroll.count" : "llvm.loop.unroll.enable")};
    if (has_count) hint.push_back(Word(context, unroll->arguments[0]->integer));
  } else if (Find(annotations, Attr::kLoop) != nullptr ||
             Find(annotations, Attr::kFastOpt) != nullptr) {
    hint = {llvm::MDString::get(context, "llvm.loop.unroll.disable")};
  } else {
    return;
  }
  llvm::MDNode* loop =
      llvm::MDNode::getDistinct(context, {nullptr, llvm::MDNode::get(context, hint)});
  loop->replaceOperandWith(0, loop);
  back_edge->setMetadata(llvm::LLVMContext::MD_loop, loop);
}

}  // namespace

llvm::BasicBlock* Generator::NewBlock() { return llvm::BasicBlock::Create(module().getContext()); }

// Continues in `block`, or nowhere if nothing leads to it.
void Generator::Enter(llvm::BasicBlock* block) {
  if (block->use_empty() && !function_->empty()) {
    delete block;
    ir().ClearInsertionPoint();
    return;
  }
  block->insertInto(function_);
  ir().SetInsertPoint(block);
}

void Generator::Jump(llvm::BasicBlock* target) {
  if (is_reachable()) ir().CreateBr(target);
  ir().ClearInsertionPoint();
}

void Generator::Join(llvm::BasicBlock* block) {
  Jump(block);
  Enter(block);
}

llvm::Instruction* Generator::Branch(llvm::Value* condition, llvm::BasicBlock* yes,
                                     llvm::BasicBlock* no) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition);
  llvm::Instruction* branch = known != nullptr ? ir().CreateBr(known->isOne() ? yes : no)
                                               : ir().CreateCondBr(condition, yes, no);
  ir().ClearInsertionPoint();
  return branch;
}

void Generator::EmitBlock(const Stmt& stmt) {
  const bool is_scope = debug_ && stmt.is_scope && &stmt != source_->body;
  if (is_scope) locations_.EnterBlock(stmt.position);
  for (const Stmt* child : stmt.children) Emit(*child);
  if (is_scope) locations_.LeaveBlock();
}

void Generator::Emit(const Stmt& stmt) {
  if (stmt.kind == Stmt::Kind::kBlock) return EmitBlock(stmt);
  if (stmt.kind == Stmt::Kind::kLabel) return EmitLabel(stmt);
  if (!is_reachable()) return;
  MoveTo(stmt.position);
  switch (stmt.kind) {
    case Stmt::Kind::kExpression:
      Emit(*stmt.value);
      return;
    case Stmt::Kind::kDeclaration:
      return EmitDeclaration(*stmt.variable);
    case Stmt::Kind::kIf:
      return EmitIf(stmt);
    case Stmt::Kind::kLoop:
      return EmitLoop(stmt);
    case Stmt::Kind::kSwitch:
      return EmitSwitch(stmt);
    case Stmt::Kind::kBreak:
      return Jump(jumps_.on_break);
    case Stmt::Kind::kContinue:
      return Jump(jumps_.on_continue);
    case Stmt::Kind::kReturn:
      return EmitReturn(stmt);
    default:
      Operation(IrOp::kDiscard, ir().getVoidTy(), {});
  }
}

// A variable that is never written again is just its value. Arrays stay in memory, where they can
// be indexed, unless they are constants.
void Generator::Define(const Variable& variable, llvm::Value* value) {
  const auto is_array = [](const Type* part) {
    return part->Is(Type::Kind::kArray) || part->IsObject(ObjectKind::Class::kPatch);
  };
  if (value != nullptr && !variable.is_written &&
      (llvm::isa<llvm::Constant>(value) || !Contains(variable.type, is_array))) {
    locals_[&variable] = {Place::Kind::kValue, value, variable.type};
    return;
  }
  llvm::Value* memory = value != nullptr ? Spill(value) : Temporary(Lower(variable.type));
  locals_[&variable] = {Place::Kind::kMemory, memory, variable.type};
}

void Generator::EmitDeclaration(const Variable& variable) {
  NoteFeatures(variable.annotations);
  if (const Type* type = variable.type->Innermost(); type->Is(Type::Kind::kSpirv)) {
    NoteFeatures(program_.spirv_type_annotations.lookup(type->plain));
  }
  if (variable.storage == Variable::Storage::kLocal) {
    // A ray query cannot be copied; as in DXC, the new variable is another name for it.
    if (variable.type->IsObject(ObjectKind::Class::kRayQuery) && variable.initializer != nullptr) {
      const Place original = PlaceOf(*variable.initializer);
      if (original.kind != Place::Kind::kMemory) return Define(variable, nullptr);
      locals_[&variable] = original;
      return;
    }
    const bool is_precise = Find(variable.annotations, Attr::kPrecise) != nullptr;
    Define(variable, variable.initializer != nullptr
                         ? Precise(Emit(*variable.initializer), is_precise)
                         : nullptr);
    return ShowLocal(variable);
  }
  if (variable.storage != Variable::Storage::kLocalStatic || variable.initializer == nullptr ||
      ConstantOf(variable) != nullptr) {
    return;
  }
  // Initialized the first time that control passes here.
  const Place is_set = {Place::Kind::kMemory,
                        NewGlobal(ir().getInt1Ty(), ir().getFalse(), "is_set"),
                        types().Get(Scalar::kBool)};
  llvm::BasicBlock* first_time = NewBlock();
  llvm::BasicBlock* merge = NewBlock();
  Branch(Load(is_set), merge, first_time);
  Enter(first_time);
  Store(GlobalPlace(variable), Emit(*variable.initializer));
  Store(is_set, ir().getTrue());
  Join(merge);
}

void Generator::EmitIf(const Stmt& stmt) {
  llvm::BasicBlock* merge = NewBlock();
  for (size_t i = 0; i <= stmt.children.size() && is_reachable(); ++i) {
    const Stmt& arm = i == 0 ? stmt : *stmt.children[i - 1];
    const bool is_last = i == stmt.children.size() && stmt.otherwise == nullptr;
    MoveTo(arm.position);
    llvm::Value* condition = Emit(*arm.value);
    llvm::BasicBlock* body = NewBlock();
    llvm::BasicBlock* next = is_last ? merge : NewBlock();
    AddBranchHint(Branch(condition, body, next), arm.annotations);
    Enter(body);
    Emit(*arm.body);
    Jump(merge);
    if (!is_last) Enter(next);
  }
  if (stmt.otherwise != nullptr) Emit(*stmt.otherwise);
  Join(merge);
}

void Generator::EmitLoop(const Stmt& stmt) {
  llvm::BasicBlock* header = NewBlock();
  llvm::BasicBlock* latch = NewBlock();
  llvm::BasicBlock* exit = NewBlock();
  const llvm::SaveAndRestore jumps(jumps_, JumpTargets{exit, latch});
  Join(header);
  llvm::Value* outer_token = token();
  set_token(ir().CreateCall(llvm::Intrinsic::getOrInsertDeclaration(
                                &module(), llvm::Intrinsic::experimental_convergence_loop),
                            {}, {llvm::OperandBundleDef("convergencectrl", outer_token)}));
  if (stmt.value != nullptr && !stmt.tests_last) {
    llvm::Value* condition = Emit(*stmt.value);
    llvm::BasicBlock* body = NewBlock();
    Branch(condition, body, exit);
    Enter(body);
  }
  Emit(*stmt.body);
  Join(latch);
  if (is_reachable()) {
    MoveTo(stmt.tests_last ? stmt.value->position : stmt.position);
    if (stmt.step != nullptr) Emit(*stmt.step);
    llvm::Value* again = stmt.tests_last ? Emit(*stmt.value) : ir().getTrue();
    llvm::Instruction* back_edge = Branch(again, header, exit);
    if (back_edge->getSuccessor(0) == header) AddLoopHint(back_edge, stmt.annotations);
  }
  set_token(outer_token);
  Enter(exit);
}

void Generator::EmitSwitch(const Stmt& stmt) {
  llvm::Value* selector = Emit(*stmt.value);
  llvm::BasicBlock* exit = NewBlock();
  llvm::SwitchInst* labels = ir().CreateSwitch(selector, exit);
  AddBranchHint(labels, stmt.annotations);
  ir().ClearInsertionPoint();
  const llvm::SaveAndRestore jumps(jumps_, JumpTargets{exit, jumps_.on_continue, labels});
  for (const Stmt* child : stmt.children) Emit(*child);
  Join(exit);
}

void Generator::EmitLabel(const Stmt& stmt) {
  llvm::SwitchInst* labels = jumps_.labels;
  // Labels in a row share a block.
  llvm::BasicBlock* current = ir().GetInsertBlock();
  const bool shares = current != nullptr && current->empty() && current == jumps_.last_label;
  llvm::BasicBlock* block = shares ? current : NewBlock();
  if (stmt.value == nullptr) {
    labels->setDefaultDest(block);
  } else {
    const unsigned width = labels->getCondition()->getType()->getIntegerBitWidth();
    labels->addCase(ir().getInt(llvm::APInt(64, stmt.number).trunc(width)), block);
  }
  if (!shares) Join(block);
  jumps_.last_label = block;
}

void Generator::EmitReturn(const Stmt& stmt) {
  llvm::Value* value = stmt.value != nullptr ? Emit(*stmt.value) : nullptr;
  if (function_->getReturnType()->isVoidTy()) {
    ir().CreateRetVoid();
  } else {
    ir().CreateRet(Precise(value, Find(source_->annotations, Attr::kPrecise) != nullptr));
  }
  ir().ClearInsertionPoint();
}

}  // namespace weft::hlsl
