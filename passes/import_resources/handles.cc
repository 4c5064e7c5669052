#include "passes/import_resources/handles.h"

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Transforms/Utils/Local.h"
#include "passes/import_resources/objects.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/byte_address.h"

namespace weft::import_resources {
namespace {

using Kind = DeclaredType::Kind;

// Which operand of an intrinsic that makes a handle says what.
struct Binding {
  llvm::Intrinsic::ID intrinsic;
  unsigned set;
  unsigned number;  // the binding, or for an implicit one its turn
  bool is_implicit;
  bool is_counter;  // of the buffer that is operand 0
};

constexpr Binding kBindings[] = {
    {llvm::Intrinsic::spv_resource_handlefrombinding, 0, 1, false, false},
    {llvm::Intrinsic::spv_resource_handlefromimplicitbinding, 1, 0, true, false},
    {llvm::Intrinsic::spv_resource_counterhandlefrombinding, 1, 2, false, true},
    {llvm::Intrinsic::spv_resource_counterhandlefromimplicitbinding, 2, 1, true, true},
};
// Those of a handle that is not a counter's.
constexpr unsigned kCountOperand = 2;
constexpr unsigned kIndexOperand = 3;
constexpr unsigned kNameOperand = 4;

const Binding* BindingOf(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value);
  if (call == nullptr) return nullptr;
  const auto* row = llvm::find_if(kBindings, [&](const Binding& binding) {
    return binding.intrinsic == call->getIntrinsicID();
  });
  return row != std::end(kBindings) ? row : nullptr;
}

// The call that has the name, count and index of a handle, or null.
llvm::CallBase* MainCall(llvm::CallBase& call) {
  llvm::Value* main = BindingOf(&call)->is_counter ? call.getArgOperand(0) : &call;
  const Binding* binding = BindingOf(main);
  return binding != nullptr && !binding->is_counter ? llvm::cast<llvm::CallBase>(main) : nullptr;
}

// Implicit bindings come after the others, in their turn.
int64_t TurnOf(const llvm::IntrinsicInst* call) {
  const Binding& binding = *BindingOf(call);
  return binding.is_implicit ? ConstantOperand(*call, binding.number).value_or(0) : -1;
}

}  // namespace

bool IsGetPointer(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::spv_resource_getpointer &&
         IsResourceType(call->getArgOperand(0)->getType()) &&
         call->getArgOperand(0)->getType()->getNumContainedTypes() == 1;
}

std::optional<int64_t> ConstantOperand(const llvm::CallBase& call, unsigned index) {
  const auto* value = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(index));
  return value != nullptr ? value->getValue().trySExtValue() : std::nullopt;
}

llvm::Value* HandleOf(llvm::IRBuilderBase& builder, llvm::GlobalVariable& resource,
                      llvm::Value* index) {
  return CallOperation(builder, IrOp::kHandle,
                       Declaration::Of(resource)->type().Innermost().ValueType(),
                       {&resource, index != nullptr ? index : builder.getInt32(0)});
}

bool Handles::DeclareResource(llvm::IntrinsicInst& call) {
  const Binding& binding = *BindingOf(&call);
  llvm::CallBase* main = MainCall(call);
  const std::optional<int64_t> set = ConstantOperand(call, binding.set);
  const std::optional<int64_t> number = ConstantOperand(call, binding.number);
  const std::optional<int64_t> count = main ? ConstantOperand(*main, kCountOperand) : std::nullopt;
  if (!set || !number || !count) {
    unit_.Error(call, "a resource's binding must be constant");
    return false;
  }
  llvm::GlobalVariable*& global = by_binding_[{binding.intrinsic, *set, *number, call.getType()}];
  if (global == nullptr) {
    std::optional<DeclaredType> type = ObjectType(call.getType(), call.getDataLayout());
    if (*count != 1) type = DeclaredType::Array(*type, std::max<int64_t>(*count, 0));
    Attributes attributes = Attributes::Get(call.getContext());
    attributes = binding.is_implicit ? attributes.With(Attr::kRegister, {"", -1, *set})
                                     : attributes.With(Attr::kVkBinding, {*number, *set});
    if (const auto format = IsImage(call.getType()) ? FormatName(call.getType()) : std::nullopt) {
      attributes = attributes.With(Attr::kVkImageFormat, {*format});
    }
    llvm::StringRef name = "resource";
    llvm::getConstantStringInfo(main->getArgOperand(kNameOperand), name);
    const std::string prefix = binding.is_counter ? "counter.var." : "";
    global = AddDeclaredGlobal(*unit_.ir, Declaration::Get(prefix + name.str(), *type, attributes),
                               type->ValueType());
  }
  resources_[&call] = global;
  return true;
}

Handles::Place Handles::PlaceOf(llvm::Value* pointer) const {
  const ByteAddress address = ByteAddressOf(pointer, unit_.ir->getDataLayout());
  if (!llvm::isa<llvm::GlobalVariable>(address.root) || !address.offset.terms.empty()) return {};
  return {address.root, address.offset.constant};
}

// A function that stays a function finds its resources in variables that the entry point sets.
void Handles::NoteVariables(llvm::ArrayRef<llvm::Instruction*> handles) {
  for (llvm::Instruction* handle : handles) {
    llvm::GlobalVariable* resource = resources_.lookup(handle);
    if (resource != nullptr && Declaration::Of(*resource)->type().Is(Kind::kArray))
      resource = nullptr;
    for (llvm::User* user : handle->users()) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      const Place place = store != nullptr ? PlaceOf(store->getPointerOperand()) : Place();
      if (place.first == nullptr) continue;
      const auto [held, is_new] = held_.try_emplace(place, resource);
      if (held->second != resource) held->second = nullptr;
    }
  }
}

// Leaves the operands of a phi or select for later.
llvm::Value* Handles::Convert(llvm::Instruction& handle) {
  llvm::IRBuilder<> builder(&handle);
  if (llvm::GlobalVariable* resource = resources_.lookup(&handle)) {
    return HandleOf(builder, *resource,
                    MainCall(llvm::cast<llvm::CallBase>(handle))->getArgOperand(kIndexOperand));
  }
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&handle)) {
    llvm::GlobalVariable* resource = HeldBy(load->getPointerOperand());
    return resource != nullptr ? HandleOf(builder, *resource) : nullptr;
  }
  if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(handle)) return nullptr;
  llvm::Instruction* copy = builder.Insert(handle.clone());
  copy->mutateType(ObjectType(handle.getType(), handle.getDataLayout())->ValueType());
  return copy;
}

bool Handles::Import(llvm::ArrayRef<llvm::Instruction*> handles) {
  llvm::SmallVector<llvm::IntrinsicInst*, 8> bindings;
  for (llvm::Instruction* handle : handles) {
    if (!ObjectType(handle->getType(), handle->getDataLayout())) {
      unit_.Error(*handle, "this type of resource is not supported");
      return false;
    }
    if (BindingOf(handle) != nullptr) bindings.push_back(llvm::cast<llvm::IntrinsicInst>(handle));
  }
  llvm::stable_sort(bindings, [](auto* a, auto* b) { return TurnOf(a) < TurnOf(b); });
  for (llvm::IntrinsicInst* call : bindings) {
    if (!DeclareResource(*call)) return false;
  }
  for (llvm::IntrinsicInst* call : bindings) {
    if (BindingOf(call)->is_counter)
      counters_[resources_[call]] = resources_.lookup(MainCall(*call));
  }
  NoteVariables(handles);
  for (llvm::Instruction* handle : handles) {
    if ((converted_[handle] = Convert(*handle)) != nullptr) continue;
    unit_.Error(*handle, "cannot tell which resource this is");
    return false;
  }
  for (llvm::Instruction* handle : handles) {
    for (llvm::Use& use : llvm::cast<llvm::Instruction>(converted_[handle])->operands()) {
      if (IsResourceType(use->getType())) use.set(Of(use.get()));
    }
  }
  return true;
}

void Handles::EraseUnused() {
  llvm::SmallVector<llvm::WeakTrackingVH, 16> handles(llvm::make_second_range(converted_));
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(handles);
  llvm::SmallPtrSet<const llvm::GlobalVariable*, 4> counted;
  for (const auto [counter, buffer] : counters_) {
    if (!counter->use_empty()) counted.insert(buffer);
  }
  for (llvm::GlobalVariable* resource : llvm::make_second_range(by_binding_)) {
    if (resource->use_empty() && !counted.contains(resource)) resource->eraseFromParent();
  }
}

llvm::Value* Handles::Of(llvm::Value* handle) const {
  if (llvm::Value* converted = converted_.lookup(handle)) return converted;
  return llvm::PoisonValue::get(
      ObjectType(handle->getType(), unit_.ir->getDataLayout())->ValueType());
}

}  // namespace weft::import_resources
