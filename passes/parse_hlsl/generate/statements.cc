// Statements become blocks, and loops become convergence tokens: only here is it known that a block
// before a `break` belongs to its loop. Code that no path reaches is left out.

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/generate/frame.h"
#include "passes/parse_hlsl/generate/steps.h"
#include "pipeline/analysis/leaves.h"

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

void EmitBlock(Frame& f, const Stmt& stmt) {
  const bool is_scope = f.builder.debug && stmt.is_scope && &stmt != f.source->body;
  if (is_scope) f.builder.locations.EnterBlock(stmt.position);
  for (const Stmt* child : stmt.children) Emit(f, *child);
  if (is_scope) f.builder.locations.LeaveBlock();
}

void EmitIf(Frame& f, const Stmt& stmt) {
  llvm::BasicBlock* merge = f.builder.NewBlock();
  for (size_t i = 0; i <= stmt.children.size() && f.builder.is_reachable(); ++i) {
    const Stmt& arm = i == 0 ? stmt : *stmt.children[i - 1];
    const bool is_last = i == stmt.children.size() && stmt.otherwise == nullptr;
    f.builder.MoveTo(arm.position);
    if (i != 0) MarkStatement(f.builder, arm.position);
    llvm::Value* condition = Emit(f, *arm.value);
    llvm::BasicBlock* body = f.builder.NewBlock();
    llvm::BasicBlock* next = is_last ? merge : f.builder.NewBlock();
    AddBranchHint(f.builder.Branch(condition, body, next), arm.annotations);
    f.builder.Enter(body);
    Emit(f, *arm.body);
    f.builder.Jump(merge);
    if (!is_last) f.builder.Enter(next);
  }
  if (stmt.otherwise != nullptr) Emit(f, *stmt.otherwise);
  f.builder.Join(merge);
}

void EmitLoop(Frame& f, const Stmt& stmt) {
  llvm::BasicBlock* header = f.builder.NewBlock();
  llvm::BasicBlock* latch = f.builder.NewBlock();
  llvm::BasicBlock* exit = f.builder.NewBlock();
  const llvm::SaveAndRestore jumps(f.jumps, JumpTargets{exit, latch, f.jumps.loops + 1});
  f.builder.Join(header);
  llvm::Value* outer_token = f.builder.token();
  f.builder.set_token(
      f.ir().CreateCall(llvm::Intrinsic::getOrInsertDeclaration(
                            &f.builder.module(), llvm::Intrinsic::experimental_convergence_loop),
                        {}, {llvm::OperandBundleDef("convergencectrl", outer_token)}));
  if (!stmt.tests_last) MarkStatement(f.builder, stmt.position);
  if (stmt.value != nullptr && !stmt.tests_last) {
    llvm::Value* condition = Emit(f, *stmt.value);
    llvm::BasicBlock* body = f.builder.NewBlock();
    f.builder.Branch(condition, body, exit);
    f.builder.Enter(body);
  }
  Emit(f, *stmt.body);
  f.builder.Join(latch);
  if (f.builder.is_reachable()) {
    const Position position = stmt.tests_last ? stmt.value->position : stmt.position;
    f.builder.MoveTo(position);
    if (stmt.tests_last || stmt.step != nullptr) MarkStatement(f.builder, position);
    if (stmt.step != nullptr) Emit(f, *stmt.step);
    llvm::Value* again = stmt.tests_last ? Emit(f, *stmt.value) : f.ir().getTrue();
    llvm::Instruction* back_edge = f.builder.Branch(again, header, exit);
    if (back_edge->getSuccessor(0) == header) AddLoopHint(back_edge, stmt.annotations);
  }
  f.builder.set_token(outer_token);
  f.builder.Enter(exit);
}

void EmitSwitch(Frame& f, const Stmt& stmt) {
  llvm::Value* selector = Emit(f, *stmt.value);
  llvm::BasicBlock* exit = f.builder.NewBlock();
  llvm::SwitchInst* labels = f.ir().CreateSwitch(selector, exit);
  AddBranchHint(labels, stmt.annotations);
  f.ir().ClearInsertionPoint();
  const llvm::SaveAndRestore jumps(f.jumps,
                                   JumpTargets{exit, f.jumps.on_continue, f.jumps.loops, labels});
  for (const Stmt* child : stmt.children) Emit(f, *child);
  f.builder.Join(exit);
}

void EmitLabel(Frame& f, const Stmt& stmt) {
  llvm::SwitchInst* labels = f.jumps.labels;
  // Labels in a row share a block.
  llvm::BasicBlock* current = f.ir().GetInsertBlock();
  const bool shares = current != nullptr && current->empty() && current == f.jumps.last_label;
  llvm::BasicBlock* block = shares ? current : f.builder.NewBlock();
  if (stmt.value == nullptr) {
    labels->setDefaultDest(block);
  } else {
    const unsigned width = labels->getCondition()->getType()->getIntegerBitWidth();
    labels->addCase(f.ir().getInt(llvm::APInt(64, stmt.number).trunc(width)), block);
  }
  if (!shares) f.builder.Join(block);
  f.jumps.last_label = block;
}

void EmitReturn(Frame& f, const Stmt& stmt) {
  llvm::Value* value = stmt.value != nullptr ? Emit(f, *stmt.value) : nullptr;
  const bool has_result = !f.builder.function()->getReturnType()->isVoidTy();
  if (has_result)
    value = f.builder.Precise(value, Find(f.source->annotations, Attr::kPrecise) != nullptr);
  if (f.jumps.loops != 0) AddLeave(f.ir(), *f.builder.token(), f.jumps.loops);
  if (has_result) {
    f.ir().CreateRet(value);
  } else {
    f.ir().CreateRetVoid();
  }
  f.ir().ClearInsertionPoint();
}

}  // namespace

void Emit(Frame& f, const Stmt& stmt) {
  if (stmt.kind == Stmt::Kind::kBlock) return EmitBlock(f, stmt);
  if (stmt.kind == Stmt::Kind::kLabel) return EmitLabel(f, stmt);
  if (!f.builder.is_reachable()) return;
  f.builder.MoveTo(stmt.position);
  if (stmt.kind != Stmt::Kind::kLoop) MarkStatement(f.builder, stmt.position);
  switch (stmt.kind) {
    case Stmt::Kind::kExpression:
      Emit(f, *stmt.value);
      return;
    case Stmt::Kind::kDeclaration:
      return EmitDeclaration(f, *stmt.variable);
    case Stmt::Kind::kIf:
      return EmitIf(f, stmt);
    case Stmt::Kind::kLoop:
      return EmitLoop(f, stmt);
    case Stmt::Kind::kSwitch:
      return EmitSwitch(f, stmt);
    case Stmt::Kind::kBreak:
      if (f.jumps.labels == nullptr) AddLeave(f.ir(), *f.builder.token());
      return f.builder.Jump(f.jumps.on_break);
    case Stmt::Kind::kContinue:
      return f.builder.Jump(f.jumps.on_continue);
    case Stmt::Kind::kReturn:
      return EmitReturn(f, stmt);
    default:
      f.builder.Operation(IrOp::kDiscard, f.ir().getVoidTy(), {});
  }
}

}  // namespace weft::hlsl
