// The functions of the `vk` namespace, and vk::BufferPointer, whose value is its address.

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

// The pointer for a raw load or store, whose alignment is the argument at `index` if it is there.
llvm::Value* RawPointer(const BuiltinCall& call, const Type* pointee, size_t index) {
  uint32_t alignment = 4;
  if (index < call.arguments.size()) {
    const auto* given = llvm::dyn_cast<llvm::ConstantInt>(call[index]);
    if (given == nullptr || !given->getValue().isPowerOf2()) {
      return call.Error("needs an alignment that is a constant power of two");
    }
    alignment = given->getZExtValue();
  }
  return call.builder.DeviceAddress(call[0], pointee, alignment);
}

llvm::Value* EmitRawLoad(const BuiltinCall& call) {
  llvm::Value* pointer = RawPointer(call, call.signature.result, 1);
  return pointer == nullptr ? nullptr : call.ir.CreateLoad(call.result(), pointer);
}

llvm::Value* EmitRawStore(const BuiltinCall& call) {
  llvm::Value* pointer = RawPointer(call, call.signature.parameters[1].type, 2);
  return pointer == nullptr ? nullptr : call.ir.CreateStore(call[1], pointer);
}

bool LoadsData(TypeTable& /*types*/, const BuiltinUse& /*use*/, BuiltinSignature& signature) {
  return !signature.result->Is(Type::Kind::kVoid);
}

llvm::Value* EmitContents(const BuiltinCall& call) {
  return call.builder.DeviceAddress(call.object.ir, call.object.type->element,
                                    call.object.type->count);
}

llvm::Value* EmitAddress(const BuiltinCall& call) { return call[0]; }

bool ConstructsPointer(TypeTable& /*types*/, const BuiltinUse& use, BuiltinSignature& signature) {
  signature.result = use.object;
  if (use.arguments[0]->IsObject(ObjectKind::Class::kPointer)) {
    signature.parameters[0].type = use.object;
    return true;
  }
  return signature.row->form.parameters()[0].word == Slot::Word::kFixed;
}

// A cast keeps the alignment unless it is given one.
bool CastsPointer(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature) {
  const Type* from = use.arguments[0];
  if (use.type_arguments.empty() || !from->IsObject(ObjectKind::Class::kPointer)) return false;
  const int64_t alignment = use.value_arguments.empty() ? 0 : use.value_arguments.front();
  signature.parameters[0].type = from;
  signature.result = types.Object(from->object, use.type_arguments.front(),
                                  alignment != 0 ? static_cast<uint32_t>(alignment) : from->count);
  return true;
}

// A static cast goes only to the same type or a base of it.
bool CastsToBase(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature) {
  if (!CastsPointer(types, use, signature)) return false;
  for (const Type* type = use.arguments[0]->element; type != nullptr;
       type = type->Is(Type::Kind::kStruct) ? type->record->base : nullptr) {
    if (type->plain == signature.result->element->plain) return true;
  }
  return false;
}

constexpr auto kRows = SortedByName({
    {"vk::RawBufferLoad", "T (uint64_t, [uint])", {.emit = EmitRawLoad, .refine = LoadsData}},
    {"vk::RawBufferStore", "void (uint64_t, T, [uint])", {EmitRawStore}},
    {"vk::static_pointer_cast", "T (T)", {.emit = EmitAddress, .refine = CastsToBase}},
    {"vk::reinterpret_pointer_cast", "T (T)", {.emit = EmitAddress, .refine = CastsPointer}},
    {"vk::ReadClock", "uint64_t (uint)", Direct(IrOp::kReadClock)},
    {"vk::ext_execution_mode", "void (uint, ...)", Direct(IrOp::kExecutionMode)},
    {"vk::ext_execution_mode_id", "void (uint, ...)", Direct(IrOp::kExecutionModeId)},

    {"constructor",
     "T (uint64_t)",
     {.emit = EmitAddress, .refine = ConstructsPointer},
     kBufferPointer},
    {"constructor", "T (T)", {.emit = EmitAddress, .refine = ConstructsPointer}, kBufferPointer},
    {"Get", "lvalue element ()", {EmitContents}, kBufferPointer},
});

}  // namespace

BuiltinTable VulkanBuiltins() { return kRows; }

}  // namespace weft::hlsl
