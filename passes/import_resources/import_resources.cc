// Brings the resources of Clang's IR for HLSL into the conventions of docs/ir.md, so that they are
// bound and laid out like those of weft's own front end:
//
//   %h = handlefrombinding(0, 1, 1, 0, "In")         @In, with vk::binding(1, 0)
//   %p = getpointer(%h, %i)                     =>   %b = hlsl.buffer(hlsl.handle(@In))
//   load i32, ptr addrspace(11) %p                   load i32, ptr (gep %b, 0, %i)
//
// Clang passes bindings through constructors and variables, so `inline` and `promote-variables`
// come first. Afterwards no `llvm.spv.resource.*` is left, nor any member of a constant buffer.

#include <cassert>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Transforms/Utils/Local.h"
#include "passes/import_resources/clang_faults.h"
#include "passes/import_resources/habits.h"
#include "passes/import_resources/handles.h"
#include "passes/import_resources/objects.h"
#include "passes/import_resources/packed_fields.h"
#include "passes/import_resources/pointer_choices.h"
#include "passes/import_resources/pointer_steps.h"
#include "passes/import_resources/shapes.h"
#include "passes/import_resources/texels.h"
#include "passes/import_resources/variables.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/layout/bindings.h"
#include "pipeline/transform/retype_access.h"
#include "pipeline/transform/word_views.h"

namespace weft::import_resources {
namespace {

namespace intrinsic = llvm::Intrinsic;
using Class = ObjectKind::Class;

constexpr unsigned kPushConstantAddressSpace = 13;

llvm::Value* Contents(llvm::IRBuilderBase& builder, llvm::Value* handle) {
  return CallOperation(builder, IrOp::kBuffer, builder.getPtrTy(), {handle});
}

class Importer {
 public:
  explicit Importer(Unit& unit)
      : unit_(unit), module_(*unit.ir), layout_(module_.getDataLayout()), handles_(unit) {}

  Outcome Run() {
    const Outcome mended = MendStrides(unit_);
    if (mended == Outcome::kFailed) return mended;
    bool changed = RespellVariables(module_) || mended == Outcome::kChanged;
    changed |= ViewAsWords(module_).changed;
    changed |= DropHabits(module_);
    for (llvm::Function& function : module_) {
      changed |= CountPointerSteps(function);
      changed |= ComparePointersByOffset(function);
      changed |= RemovePointerChoices(function);
    }
    std::vector<llvm::Instruction*> handles;
    for (llvm::Instruction* instruction : Instructions()) {
      if (IsResourceType(instruction->getType())) handles.push_back(instruction);
    }
    if (!handles_.Import(handles) || !ImportConstantBuffers()) return Outcome::kFailed;
    if (handles.empty() && members_.empty()) return ChangedIf(changed);

    for (llvm::Instruction* instruction : Instructions()) {
      if (!Rewrite(*instruction))
        return unit_.HasErrors() ? Outcome::kFailed : Unsupported(*instruction);
    }
    const Outcome outcome = EraseLeftovers();
    for (llvm::Function& function : module_) UnpackFields(function);
    layout::MarkAliases(module_, unit_.options);
    return outcome;
  }

 private:
  // A global that stands for a constant buffer, or for one of its members.
  struct Member {
    llvm::GlobalVariable* buffer;
    std::optional<unsigned> index;
    Packing packing = Packing::kPlain;  // of the global's own type
  };

  // The calls, and whatever else makes or takes a resource or a pointer.
  std::vector<llvm::Instruction*> Instructions() const {
    const auto matters = [](const llvm::Value* value) {
      return value->getType()->isPointerTy() || IsResourceType(value->getType());
    };
    std::vector<llvm::Instruction*> found;
    for (llvm::Function& function : module_) {
      for (llvm::Instruction& instruction : InstructionsOf(function)) {
        if (llvm::isa<llvm::BinaryOperator, llvm::BranchInst, llvm::SwitchInst>(instruction))
          continue;
        if (llvm::isa<llvm::PHINode, llvm::SelectInst>(instruction) && !matters(&instruction))
          continue;
        if (llvm::isa<llvm::CallInst>(instruction) || matters(&instruction) ||
            llvm::any_of(instruction.operand_values(), matters)) {
          found.push_back(&instruction);
        }
      }
    }
    return found;
  }

  bool ImportConstantBuffers() {
    if (llvm::NamedMDNode* buffers = module_.getNamedMetadata("hlsl.cbs")) {
      for (const llvm::MDNode* buffer : buffers->operands()) {
        if (!ImportMembers(*buffer)) return false;
      }
      buffers->eraseFromParent();
    }
    for (llvm::GlobalVariable& global : module_.globals()) {
      if (global.getAddressSpace() != kPushConstantAddressSpace) continue;
      const std::optional<DeclaredType> type = Declare(global.getValueType(), layout_);
      if (!type || !type->Is(DeclaredType::Kind::kStruct)) {
        unit_.Error(Location{}, "the push constant '" + global.getName() + "' must be a struct");
        return false;
      }
      const DeclaredType object = DeclaredType::Object(ObjectWith(Class::kConstantBuffer), *type);
      const Attributes attributes =
          Attributes::Get(module_.getContext()).With(Attr::kVkPushConstant);
      members_[&global] = {
          AddDeclaredGlobal(module_, Declaration::Get(global.getName(), object, attributes),
                            object.ValueType()),
          std::nullopt};
    }
    return true;
  }

  // `!{ptr @buffer.cb, ptr @member...}` gives the fields their names.
  bool ImportMembers(const llvm::MDNode& list) {
    const auto global_at = [&](size_t i) {
      return i < list.getNumOperands()
                 ? llvm::mdconst::dyn_extract_or_null<llvm::GlobalVariable>(list.getOperand(i))
                 : nullptr;
    };
    llvm::GlobalVariable* variable = global_at(0);
    llvm::GlobalVariable* buffer = variable != nullptr ? handles_.HeldBy(variable) : nullptr;
    if (buffer == nullptr || !IsResourceType(variable->getValueType())) return true;
    const Declaration declaration = *Declaration::Of(*buffer);
    if (declaration.type() != ObjectType(variable->getValueType(), layout_) ||
        declaration.type().object() != &ObjectWith(Class::kConstantBuffer, ObjectKind::kUnnamed)) {
      return true;
    }
    auto& record = *llvm::cast<llvm::StructType>(ContentsOf(variable->getValueType()));
    const auto offsets = ChosenOffsets(record, layout_);
    llvm::SmallVector<Declaration, 8> fields = declaration.type().element().fields();
    for (auto [index, field] : llvm::enumerate(fields)) {
      llvm::GlobalVariable* member = global_at(index + 1);
      // With `packoffset`, Clang leaves the padding out of a member's own type.
      for (const Packing packing : {Packing::kRegisters, Packing::kPlain}) {
        const auto type = member ? Declare(member->getValueType(), layout_, packing) : std::nullopt;
        if (!type || type->ValueType() != field.type().ValueType()) continue;
        members_[member] = {buffer, index, packing};
        field = Declaration::Get(member->getName(), field.type(), field.attributes());
        break;
      }
      if (offsets[index]) field = field.With(Attr::kPackOffset, {*offsets[index]});
    }
    declaration
        .WithType(declaration.type().WithElement(declaration.type().element().WithFields(fields)))
        .AttachTo(*buffer);
    const auto members = llvm::map_to_vector(llvm::seq<size_t>(1, fields.size() + 1), global_at);
    return CheckConstantBuffer(unit_, declaration.name(), record, members);
  }

  Memory MemberAt(llvm::IRBuilderBase& builder, llvm::GlobalVariable& global) const {
    const Member member = members_.lookup(&global);
    assert(member.buffer != nullptr);
    Memory memory = {.pointer = Contents(builder, HandleOf(builder, *member.buffer)),
                     .type = Declaration::Of(*member.buffer)->type().element().ValueType(),
                     .spelled = global.getValueType(),
                     .dialect = ClangDialect(member.packing)};
    if (member.index) memory.path = {builder.getInt32(*member.index)};
    return memory;
  }

  // Nothing unless this is a buffer.
  std::optional<Memory> MemoryOf(llvm::IRBuilderBase& builder, llvm::Value* handle) const {
    const std::optional<DeclaredType> object = ObjectType(handle->getType(), layout_);
    if (!object || !object->object()->IsBuffer()) return std::nullopt;
    llvm::Value* pointer = Contents(builder, handles_.Of(handle));
    llvm::Type* element = ContentsOf(handle->getType());
    if (object->object()->Is(Class::kConstantBuffer)) {
      return Memory{.pointer = pointer,
                    .type = object->element().ValueType(),
                    .spelled = element,
                    .dialect = ClangDialect(Packing::kRegisters)};
    }
    if (element->isArrayTy()) element = element->getArrayElementType();
    if (object->object()->Is(Class::kByteBuffer)) element = builder.getInt32Ty();
    return Memory{.pointer = pointer,
                  .type = llvm::ArrayType::get(Declare(element, layout_)->ValueType(), 0),
                  .spelled = llvm::ArrayType::get(element, 0),
                  .dialect = ClangDialect(Packing::kPlain)};
  }

  // The index of `getpointer` counts bytes, elements, or the members of a lone struct.
  bool AddIndex(llvm::IRBuilderBase& builder, llvm::CallBase& pointer, ByteOffset& offset) const {
    llvm::Type* contents = ContentsOf(pointer.getArgOperand(0)->getType());
    llvm::Value* index = pointer.getArgOperand(1);
    if (auto* record = llvm::dyn_cast<llvm::StructType>(contents)) {
      const std::optional<unsigned> member = ConstantIndex(index, record);
      if (member) offset = offset.Plus(layout_.getStructLayout(record)->getElementOffset(*member));
      return member.has_value();
    }
    llvm::Type* element = contents->isArrayTy() ? contents->getArrayElementType() : contents;
    if (contents->isArrayTy() && element->isIntegerTy(8)) {
      // As in HLSL, an address is that of a word.
      offset.terms.push_back({builder.CreateLShr(index, 2), 4});
    } else {
      offset.terms.push_back({index, static_cast<int64_t>(layout_.getTypeAllocSize(element))});
    }
    return true;
  }

  // Nothing for an image, or for memory of no known type.
  std::optional<TypedPlace> PlaceOf(llvm::IRBuilderBase& builder, llvm::Value* pointer) const {
    auto [root, offset] = ByteAddressOf(pointer, layout_);
    Unscale(offset);
    std::optional<Memory> memory;
    if (IsGetPointer(root)) {
      auto& call = *llvm::cast<llvm::CallInst>(root);
      memory = MemoryOf(builder, call.getArgOperand(0));
      if (memory && !AddIndex(builder, call, offset)) return std::nullopt;
    } else if (IsInResource(root)) {
      memory = MemberAt(builder, *llvm::cast<llvm::GlobalVariable>(root));
    } else if (llvm::Type* type = PointeeOf(root); type != nullptr && type->isSized()) {
      memory = Memory{root, type};
    }
    if (!memory) return std::nullopt;
    return TypedPlace{TypedMemory(builder, *memory), offset};
  }

  Texel TexelOf(llvm::CallBase& call) const {
    llvm::Value* handle = call.getArgOperand(0);
    return {llvm::cast<llvm::TargetExtType>(handle->getType()), handles_.Of(handle),
            call.getArgOperand(1)};
  }

  static bool Replace(llvm::Instruction& instruction, llvm::Value* value) {
    if (value == nullptr) return false;
    instruction.replaceAllUsesWith(value);
    return Erase(instruction);
  }

  static bool Erase(llvm::Instruction& instruction) {
    instruction.eraseFromParent();
    return true;
  }

  bool Retype(llvm::Instruction& access) const {
    const auto place_of = [&](llvm::IRBuilderBase& builder, llvm::Value* pointer) {
      return PlaceOf(builder, pointer);
    };
    if (RetypeAccessAt(access, place_of, Choosing::kByBranches)) return true;
    if (!llvm::isa<llvm::StoreInst>(access) || access.isAtomic()) {
      unit_.Error(access, WhyUntyped(access));
    } else {
      unit_.Error(access,
                  "this 'store' to a buffer may write a part of a scalar other than a 32-bit "
                  "integer, or its padding");
    }
    return false;
  }

  bool Rewrite(llvm::Instruction& instruction) {
    if (auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      const auto is_in_resource = [&](llvm::Value* it) { return IsInResource(RootOf(it)); };
      return llvm::none_of(transfer->args(), is_in_resource) || Retype(*transfer);
    }
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) return RewriteCall(*call);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store != nullptr && IsResourceType(store->getValueOperand()->getType()))
      return Erase(*store);
    const std::optional<MemoryOperand> memory = MemoryOperandOf(instruction);
    if (!memory) return true;
    const auto [root, offset] = ByteAddressOf(memory->pointer->get(), layout_);
    if (!IsInResource(root)) return true;

    llvm::IRBuilder<> builder(&instruction);
    auto* call = llvm::dyn_cast<llvm::CallInst>(root);
    if (call == nullptr || !IsImage(call->getArgOperand(0)->getType())) return Retype(instruction);
    if (!ObjectType(call->getArgOperand(0)->getType(), layout_)) return false;
    if (store != nullptr) {
      return Store(builder, TexelOf(*call), offset, store->getValueOperand()) && Erase(*store);
    }
    return llvm::isa<llvm::LoadInst>(instruction) &&
           Replace(instruction, Load(builder, TexelOf(*call), offset, instruction.getType()));
  }

  bool RewriteCall(llvm::IntrinsicInst& call) {
    llvm::IRBuilder<> builder(&call);
    if (call.getIntrinsicID() == intrinsic::spv_resource_nonuniformindex) {
      return Replace(
          call, CallOperation(builder, IrOp::kNonUniform, call.getType(), {call.getArgOperand(0)}));
    }
    if (call.arg_empty() || !ObjectType(call.getArgOperand(0)->getType(), layout_)) return true;
    const bool is_image = IsImage(call.getArgOperand(0)->getType());
    switch (call.getIntrinsicID()) {
      case intrinsic::spv_resource_updatecounter:
        return Replace(call, StepCounter(builder, call));
      case intrinsic::spv_resource_getdimensions_x:
        return Replace(call, Length(builder, call.getArgOperand(0)));
      case intrinsic::spv_resource_load_typedbuffer:
        return is_image && Replace(call, Load(builder, TexelOf(call), {}, call.getType()));
      case intrinsic::spv_resource_store_typedbuffer:
        return is_image && Store(builder, TexelOf(call), {}, call.getArgOperand(2)) && Erase(call);
      default:
        return true;
    }
  }

  // Gives the value before an increment, and after a decrement.
  llvm::Value* StepCounter(llvm::IRBuilderBase& builder, llvm::CallBase& call) const {
    const std::optional<Memory> counter = MemoryOf(builder, call.getArgOperand(0));
    llvm::Value* pointer =
        counter ? TypedMemory(builder, *counter).PointerTo({}, builder.getInt32Ty()) : nullptr;
    const std::optional<int64_t> step = ConstantOperand(call, 1);
    if (!step || pointer == nullptr) return nullptr;
    llvm::Value* amount = builder.getInt32(static_cast<uint32_t>(*step));
    llvm::Value* before =
        CallOperation(builder, IrOp::kAtomicAdd, builder.getInt32Ty(), {pointer, amount});
    return *step < 0 ? builder.CreateAdd(before, amount) : before;
  }

  llvm::Value* Length(llvm::IRBuilderBase& builder, llvm::Value* handle) const {
    const ObjectKind& kind = *ObjectType(handle->getType(), layout_)->object();
    llvm::Type* word = builder.getInt32Ty();
    if (kind.Is(Class::kImage)) {
      if (kind.dimensions() != 1 || kind.Has(ObjectKind::kLayered)) return nullptr;
      return kind.IsTexture()
                 ? CallOperation(builder, IrOp::kImageLevelSize, word,
                                 {handles_.Of(handle), builder.getInt32(0)})
                 : CallOperation(builder, IrOp::kImageSize, word, {handles_.Of(handle)});
    }
    if (!kind.IsBuffer() || kind.Is(Class::kConstantBuffer)) return nullptr;
    llvm::Value* length = CallOperation(builder, IrOp::kBufferLength, word, {handles_.Of(handle)});
    return kind.Is(Class::kByteBuffer) ? builder.CreateShl(length, 2) : length;
  }

  // Clang's handles and its pointers into buffers must now be used by nothing but each other.
  Outcome EraseLeftovers() {
    std::vector<llvm::Instruction*> leftovers;
    const auto is_leftover = [&](llvm::Value* value) {
      if (IsResourceType(value->getType())) return true;
      return value->getType()->isPointerTy() && IsInResource(RootOf(value));
    };
    for (llvm::Instruction* instruction : Instructions()) {
      if (is_leftover(instruction)) {
        leftovers.push_back(instruction);
      } else if (llvm::any_of(instruction->operand_values(), is_leftover)) {
        return Unsupported(*instruction);
      }
    }
    llvm::SmallVector<llvm::WeakTrackingVH, 32> operands;
    for (llvm::Instruction* instruction : leftovers) {
      llvm::append_range(operands, instruction->operand_values());
      instruction->dropAllReferences();
    }
    for (llvm::Instruction* instruction : leftovers) instruction->eraseFromParent();
    handles_.EraseUnused();
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(operands);

    for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module_.globals())) {
      global.removeDeadConstantUsers();
      const bool is_needless = global.isDiscardableIfUnused() || global.isDeclaration() ||
                               HoldsResource(global.getValueType());
      if (global.use_empty() && is_needless && !Declaration::Of(global)) global.eraseFromParent();
    }
    return Outcome::kChanged;
  }

  bool IsInResource(llvm::Value* root) const {
    return IsGetPointer(root) || members_.contains(llvm::dyn_cast<llvm::GlobalVariable>(root));
  }

  Outcome Unsupported(const llvm::Instruction& instruction) const {
    return unit_.Error(instruction, "this use of a resource is not supported");
  }

  Unit& unit_;
  llvm::Module& module_;
  const llvm::DataLayout& layout_;
  Handles handles_;
  llvm::SmallMapVector<llvm::GlobalVariable*, Member, 8> members_;
};

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) { return Importer(unit).Run(); }

Flaw Verify(const Unit& unit) {
  return FindCall(unit, [](const llvm::Function& callee) {
    const llvm::FunctionType* type = callee.getFunctionType();
    return callee.isIntrinsic() &&
           (IsResourceType(type->getReturnType()) || llvm::any_of(type->params(), IsResourceType));
  });
}

bool ReliesOn(const Unit& unit, Property /*need*/) { return Verify(unit).has_value(); }

}  // namespace
}  // namespace weft::import_resources

namespace weft::passes {

const Pass& ImportResources() {
  static constexpr Pass kPass = {
      .name = "import-resources",
      .summary = "Declare the resources of Clang's IR, and give their accesses typed paths",
      .needs = {Property::kTypedMemory, Property::kInlined, Property::kPromoted},
      .provides = {Property::kImported},
      .invalidates = {Property::kDispatched, Property::kStructured, Property::kExpanded,
                      Property::kDirectResources, Property::kBound, Property::kLaidOut},
      .verify = import_resources::Verify,
      .applies =
          [](const Unit& unit) {
            return unit.language == Language::kIr && !unit.target().HasPhysicalPointers();
          },
      .relies_on = import_resources::ReliesOn,
      .run = import_resources::Run,
  };
  return kPass;
}

}  // namespace weft::passes
