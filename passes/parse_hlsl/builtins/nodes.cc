// The inputs, outputs and records of a work graph's nodes.

#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Class = ObjectKind::Class;

constexpr int32_t kOfThread = 0;
constexpr int32_t kOfGroup = 1;

llvm::Value* EmitRecord(const BuiltinCall& call) {
  llvm::IRBuilder<>& ir = call.ir;
  llvm::Value* records = call.builder.Operation(IrOp::kNodeRecords, ir.getPtrTy(), call.object.ir);
  return ir.CreateGEP(llvm::ArrayType::get(call.result(), 0), records,
                      {ir.getInt32(0), call.arguments.empty() ? ir.getInt32(0) : call[0]});
}

bool IsWritableIfRw(TypeTable& /*types*/, const BuiltinUse& use, BuiltinSignature& signature) {
  if (use.object->object->Has(ObjectKind::kWritable)) {
    signature.result_kind = BuiltinSignature::Result::kAddress;
  }
  return true;
}

const Type* RecordsOf(TypeTable& types, const Type* output, int32_t owner) {
  const uint16_t flags = ObjectKind::kWritable | (owner == kOfGroup ? ObjectKind::kOfGroup : 0);
  return types.Object(&ObjectWith(Class::kNodeRecords, flags), output->element);
}

bool GivesRecords(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature) {
  signature.result = RecordsOf(types, use.object, signature.row->lowering.variant);
  return true;
}

bool GivesOutput(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature) {
  const uint16_t flags = use.object->object->flags & ObjectKind::kEmpty;
  signature.result = types.Object(&ObjectWith(Class::kNodeOutput, flags), use.object->element);
  return true;
}

llvm::Value* EmitAllocate(const BuiltinCall& call) {
  const Type* records = RecordsOf(call.builder.types(), call.object.type, call.variant());
  return call.builder.Operation(
      IrOp::kNodeAllocate, call.builder.Lower(records),
      {call.object.ir, call[0], call.ir.getInt1(call.variant() == kOfGroup)});
}

// Empty records are complete as soon as they are there.
llvm::Value* EmitIncrement(const BuiltinCall& call) {
  return call.builder.Operation(IrOp::kNodeComplete, call.ir.getVoidTy(), EmitAllocate(call));
}

constexpr Lowering kRecord = {.emit = EmitRecord, .refine = IsWritableIfRw};
constexpr Lowering Allocate(int32_t owner) {
  return {.emit = EmitAllocate, .variant = owner, .refine = GivesRecords};
}
constexpr Lowering Increment(int32_t owner) { return {.emit = EmitIncrement, .variant = owner}; }

constexpr auto kRows = SortedByName({
    {"Get", "const element ()", kRecord, kOneRecord},
    {"Get", "const element ([uint])", kRecord, kManyRecords},
    {"operator[]", "const element (uint)", kRecord, kManyRecords},
    {"Count", "uint ()", Direct(IrOp::kNodeCount), kCountsRecords},
    {"FinishedCrossGroupSharing", "bool ()", Direct(IrOp::kNodeFinishWriting), kSharesRecord},

    {"operator[]",
     "T (uint)",
     {.emit = EmitDirectly, .operation = IrOp::kNodeAt, .refine = GivesOutput},
     kNodeArray},
    {"IsValid", "bool ()", Direct(IrOp::kNodeIsValid), kNodeOutput | kEmptyNodeOutput},
    {"GetThreadNodeOutputRecords", "T (uint)", Allocate(kOfThread), kNodeOutput},
    {"GetGroupNodeOutputRecords", "T (uint)", Allocate(kOfGroup), kNodeOutput},
    {"OutputComplete", "void ()", Direct(IrOp::kNodeComplete), kCompletesRecords},
    {"ThreadIncrementOutputCount", "void (uint)", Increment(kOfThread), kEmptyNodeOutput},
    {"GroupIncrementOutputCount", "void (uint)", Increment(kOfGroup), kEmptyNodeOutput},

    {"GetRemainingRecursionLevels", "uint ()", Direct(IrOp::kNodeRecursionLevels)},
});

}  // namespace

BuiltinTable NodeBuiltins() { return kRows; }

}  // namespace weft::hlsl
