#include "targets/opencl/call.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/OpenCL.std.h"

namespace weft::opencl {
namespace {

using llvm::Value;

Effect EffectOf(const spirv::Entry& instruction) {
  using enum spirv::InstructionClass;
  switch (instruction.instruction_class) {
    case kArithmetic:
    case kBit:
    case kComposite:
    case kConstantCreation:
    case kConversion:
    case kRelationalAndLogical:
      return Effect::kLooksUp;
    case kImage:
      return instruction.has_result ? Effect::kReads : Effect::kWrites;
    case kAtomic:
    case kMemory:
      return Effect::kWrites;
    default:
      return Effect::kConvergentWrites;
  }
}

// What an extended instruction does to memory, and the type that it finds there.
struct Access {
  Effect effect = Effect::kPure;
  llvm::Type* pointee = nullptr;
};

Access AccessOf(const Call& call, uint32_t number, llvm::Type* type, Call::Operands operands) {
  llvm::IRBuilder<>& ir = call.ir();
  switch (number) {
    case OpenCLLIB::Fract:
    case OpenCLLIB::Modf:
    case OpenCLLIB::Sincos:
      return {Effect::kWrites, type};
    case OpenCLLIB::Frexp:
    case OpenCLLIB::Lgamma_r:
    case OpenCLLIB::Remquo:
      return {Effect::kWrites, type->getWithNewType(ir.getInt32Ty())};
    case OpenCLLIB::Vloadn:
      return {Effect::kReads, type->getScalarType()};
    case OpenCLLIB::Vstoren:
      return {Effect::kWrites, operands.front()->getType()->getScalarType()};
    case OpenCLLIB::Vload_half:
    case OpenCLLIB::Vload_halfn:
    case OpenCLLIB::Vloada_halfn:
      return {Effect::kReads, ir.getHalfTy()};
    case OpenCLLIB::Vstore_half:
    case OpenCLLIB::Vstore_half_r:
    case OpenCLLIB::Vstore_halfn:
    case OpenCLLIB::Vstore_halfn_r:
    case OpenCLLIB::Vstorea_halfn:
    case OpenCLLIB::Vstorea_halfn_r:
      return {Effect::kWrites, ir.getHalfTy()};
    case OpenCLLIB::Printf:
      return {Effect::kWrites, ir.getInt8Ty()};
    case OpenCLLIB::Prefetch:
      return {Effect::kWrites, call.Pointee() != nullptr ? call.Pointee() : ir.getInt8Ty()};
    default:
      return {};
  }
}

}  // namespace

Call::Call(Expansion& expansion, const Row& row)
    : expansion_(expansion), row_(row), symbol_(expansion.call().getCalledOperand()->getName()) {}

llvm::StringRef Call::ending() const { return name().substr(llvm::StringRef(row_.name).find('*')); }

bool Call::IsUnsigned(unsigned parameter) const {
  const auto parameters = ParametersIn(symbol_);
  return parameter < parameters.size() && parameters[parameter].kind == Parameter::Kind::kUnsigned;
}

llvm::Type* Call::Pointee() const {
  for (const Parameter& parameter : ParametersIn(symbol_)) {
    if (parameter.is_pointer) return parameter.TypeIn(ir().getContext());
  }
  return nullptr;
}

Value* Call::Emit(spv::Op opcode, llvm::Type* type, Operands operands) const {
  const spirv::Entry& instruction = *spirv::FindOpcode(opcode);
  const std::string operation = "spirv." + std::string(instruction.Name());
  const OperationRow& row = OperationNamed(operation);
  const Effect effect = row.id != IrOp::kNone ? row.effect : EffectOf(instruction);
  Value* token = ConvergenceToken(expansion_.call());
  // Only Clang is sure to have declared the function convergent.
  if (token == nullptr && (effect == Effect::kConvergent || effect == Effect::kConvergentWrites)) {
    token = ir().CreateIntrinsic(llvm::Intrinsic::experimental_convergence_anchor, {});
  }
  return CallOperation(ir(), operation, type, operands, effect, token);
}

Value* Call::Extended(llvm::StringRef instruction, llvm::Type* type, Operands operands) const {
  const spirv::Entry* entry = spirv::FindExtended(spirv::ExtendedSet::kOpenCl, instruction);
  if (entry == nullptr || operands.empty()) return nullptr;
  const auto [effect, pointee] = AccessOf(*this, entry->value, type, operands);
  Value* made = expansion_.Emit(("OpenCL." + instruction).str(), type, operands, effect);
  return pointee != nullptr ? PointingTo(pointee, made) : made;
}

Value* Call::BuiltIn(spv::BuiltIn built_in, llvm::Type* type) const {
  const std::string name(
      spirv::EnumerantName(spirv::OperandKind::kBuiltIn, static_cast<uint32_t>(built_in)));
  return expansion_.Pure("BuiltIn." + name, type, {});
}

Value* Call::Truth(Value* condition) const {
  if (!result()->isIntOrIntVectorTy() ||
      llvm::CmpInst::makeCmpResultType(result()) != condition->getType()) {
    return nullptr;
  }
  return ir().CreateIntCast(condition, result(), /*isSigned=*/result()->isVectorTy());
}

Value* Call::Refuse() const {
  return expansion_.Fail("the built-in function '" + name() + "' is not supported");
}

Value* PointingTo(llvm::Type* type, Value* instruction) {
  auto& call = llvm::cast<llvm::CallInst>(*instruction);
  for (const llvm::Use& operand : call.args()) {
    if (!operand->getType()->isPointerTy() || !type->isSized()) continue;
    call.addParamAttr(operand.getOperandNo(),
                      llvm::Attribute::getWithByRefType(call.getContext(), type));
  }
  return instruction;
}

}  // namespace weft::opencl
