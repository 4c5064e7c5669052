#include "passes/parse_hlsl/generate/coherence.h"

#include <cstdint>
#include <tuple>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

// Follows a handle back to its resources, along any path of control. An aggregate or a variable
// stands for all the handles of that type in it, unless the handle is in one known member.
class Tracer {
 public:
  void Trace(llvm::Value* handle) {
    Add({handle, handle->getType(), kAnyMember});
    while (!pending_.empty()) Follow(pending_.pop_back_val());
  }

 private:
  static constexpr unsigned kAnyMember = UINT32_MAX;

  struct Step {
    llvm::Value* value;  // a handle, an aggregate with handles, or the root of memory with them
    llvm::Type* handle;
    unsigned member;  // of the aggregate, or of what is in the memory

    Step At(llvm::Value* other) const { return {other, handle, member}; }
    Step At(llvm::Value* other, unsigned index) const { return {other, handle, index}; }
    bool MayBe(unsigned index) const {
      return member == kAnyMember || index == kAnyMember || member == index;
    }
  };

  // The member of its root that a `getelementptr` leads into.
  static unsigned MemberAt(llvm::Value* pointer, llvm::Type* accessed) {
    const TypedPath path = PathOf(pointer, accessed);
    if (path.type == nullptr || path.indices.empty()) return kAnyMember;
    return ConstantIndex(path.indices.front(), path.type).value_or(kAnyMember);
  }

  void Add(Step step) {
    llvm::Type* type = step.value->getType();
    if (!type->isPointerTy() && !ContainsHandle(type)) return;
    if (seen_.insert({step.value, step.handle, step.member}).second) pending_.push_back(step);
  }

  void AddMemory(Step from, llvm::Value* pointer) {
    llvm::Value* root = RootOf(pointer);
    Add(from.At(root, root == pointer ? from.member : MemberAt(pointer, PointeeOf(pointer))));
  }

  void Follow(Step step) {
    llvm::Value* value = step.value;
    if (value->getType()->isPointerTy()) FollowWrites(step, value);
    if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
      Mark(*global);
    } else if (auto* parameter = llvm::dyn_cast<llvm::Argument>(value)) {
      for (llvm::User* user : parameter->getParent()->users()) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        if (call != nullptr) AddMemory(step, call->getArgOperand(parameter->getArgNo()));
      }
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(value)) {
      FollowCall(step, *call);
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
      AddMemory(step, load->getPointerOperand());
    } else if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(value)) {
      Add(step.At(extract->getAggregateOperand(), extract->getIndices().front()));
    } else if (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(value)) {
      Add(step.At(insert->getAggregateOperand()));
      if (step.MayBe(insert->getIndices().front())) {
        Add(step.At(insert->getInsertedValueOperand(), kAnyMember));
      }
    } else if (auto* choice = llvm::dyn_cast<llvm::Instruction>(value)) {
      for (llvm::Value* operand : choice->operands()) Add(step.At(operand));
    }
  }

  void FollowCall(Step step, llvm::CallInst& call) {
    if (IsOperation(&call, IrOp::kHandle) && call.getType() == step.handle) {
      return Add(step.At(call.getArgOperand(0), kAnyMember));
    }
    for (llvm::BasicBlock& block : *call.getCalledFunction()) {
      auto* exit = llvm::dyn_cast_if_present<llvm::ReturnInst>(block.getTerminator());
      if (exit != nullptr) Add(step.At(exit->getReturnValue()));
    }
  }

  // What is stored through `pointer`, here or in a callee.
  void FollowWrites(Step step, llvm::Value* pointer) {
    if (!pointer->hasUseList()) return;
    for (llvm::Use& use : pointer->uses()) {
      llvm::User* user = use.getUser();
      if (llvm::isa<llvm::GEPOperator>(user)) {
        if (step.MayBe(MemberAt(user, PointeeOf(user))))
          FollowWrites(step.At(user, kAnyMember), user);
      } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
        Add(step.At(store->getValueOperand()));
      } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) {
        llvm::Function* callee = call->getCalledFunction();
        if (callee->isDeclaration()) continue;
        llvm::Argument* parameter = callee->getArg(use.getOperandNo());
        if (written_.insert({parameter, step.handle, step.member}).second) {
          FollowWrites(step, parameter);
        }
      }
    }
  }

  static void Mark(llvm::GlobalVariable& global) {
    const std::optional<Declaration> resource = Declaration::Of(global);
    if (!resource) return;
    const DeclaredType type = resource->type().Innermost();
    if (type.Is(DeclaredType::Kind::kObject) && !type.attributes().Has(Attr::kGloballyCoherent) &&
        !resource->attributes().Has(Attr::kGloballyCoherent)) {
      resource->With(Attr::kGloballyCoherent).AttachTo(global);
    }
  }

  using Steps = llvm::DenseSet<std::tuple<llvm::Value*, llvm::Type*, unsigned>>;

  Steps seen_;
  Steps written_;  // the parameters whose stores have been followed
  llvm::SmallVector<Step> pending_;
};

}  // namespace

void MakeCoherent(llvm::ArrayRef<llvm::WeakTrackingVH> handles) {
  Tracer tracer;
  for (llvm::Value* handle : handles) {
    if (handle != nullptr) tracer.Trace(handle);
  }
}

}  // namespace weft::hlsl
