// [[vk::ext_instruction]]: an instruction that the user spells, which weft may know nothing of. Its
// operands and result have the types that the user declared.

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/select_instructions/annotations.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/memory.h"
#include "passes/select_instructions/selector.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/operations.h"

namespace weft::selection {
namespace {

void AppendLiteral(Selector& s, llvm::Value* argument, Declaration parameter, Words& words) {
  if (argument->getType()->isPointerTy()) {
    return spirv::AppendString(words, StringOperand(s, argument));
  }
  llvm::APInt bits;
  if (auto* integer = llvm::dyn_cast<llvm::ConstantInt>(argument)) {
    bits = integer->getValue();
  } else if (auto* real = llvm::dyn_cast<llvm::ConstantFP>(argument)) {
    bits = real->getValueAPF().bitcastToAPInt();
  } else {
    return s.builder.Fail("the argument for the vk::ext_literal parameter '" + parameter.name() +
                          "' must be a constant scalar");
  }
  words.push_back(llvm::Lo_32(bits.getLimitedValue()));
  if (bits.getBitWidth() > 32) words.push_back(llvm::Hi_32(bits.getLimitedValue()));
}

bool IsDevicePointer(DeclaredType type) {
  return type.Is(DeclaredType::Kind::kSpirv) && type.count() == Word(Op::OpTypePointer) &&
         type.instruction().Int(0) == Word(spv::StorageClass::PhysicalStorageBuffer);
}

// Signedness and matrices are as declared. A struct is plain, so that it can be a variable's type,
// except in device memory, where it needs its layout.
const Type* TypeFor(Selector& s, DeclaredType declared, llvm::Type* type) {
  const bool plain = declared.Innermost().Is(DeclaredType::Kind::kStruct) ||
                     (declared.Is(DeclaredType::Kind::kSpirv) && !IsDevicePointer(declared)) ||
                     declared.ValueType() != type;
  RequireFeatures(s.builder, declared.attributes());
  return plain ? s.types.Plain(type) : s.types.Declared(declared);
}

Id Operand(Selector& s, llvm::Value* argument, Declaration parameter) {
  const bool by_reference = parameter.attributes().Has(Attr::kVkExtReference);
  if (IsHandleType(argument->getType())) {
    return by_reference ? s.Get(argument) : LoadResource(s, argument);
  }
  if (!argument->getType()->isPointerTy()) {
    const Type* type = TypeFor(s, parameter.type(), argument->getType());
    const bool is_logical = type->Is(Op::OpTypePointer) && !IsDevicePointer(parameter.type());
    return is_logical ? s.Get(argument) : s.Get(argument, type);
  }
  if (!by_reference && parameter.type().Is(DeclaredType::Kind::kObject)) {
    return s.builder.String(StringOperand(s, argument));
  }
  const Id member = TryPointerTo(s, argument, parameter.type().ValueType());
  return member != 0 ? member : s.Get(argument);
}

// The user names the types of operands and result, but only weft knows the signedness and layout
// of the memory behind a pointer.
const Type* FitToMemory(Selector& s, Op opcode, const Type* result,
                        llvm::MutableArrayRef<Id> words) {
  const auto type_of = [&](size_t index) {
    return index < words.size() && words[index] < s.builder.module().bound ? s.TypeOf(words[index])
                                                                           : nullptr;
  };
  const Type* pointer = type_of(0);
  if (pointer == nullptr || !pointer->Is(Op::OpTypePointer)) return result;
  if (opcode == Op::OpLoad) return pointer->element;
  if (opcode == Op::OpCopyObject) return pointer;
  if (opcode == Op::OpStore && type_of(1) != nullptr) {
    words[1] = s.Use(Convert(s, words[1], pointer->element));
  }
  if (opcode != Op::OpAccessChain && opcode != Op::OpInBoundsAccessChain) return result;
  const Type* part = pointer->element;
  for (size_t i = 1; type_of(i) != nullptr; ++i) {
    auto* index = llvm::dyn_cast_or_null<llvm::ConstantInt>(s.builder.facts(words[i]).constant);
    part = part->Is(Op::OpTypeCooperativeMatrixKHR)
               ? part->element
               : part->Part(index != nullptr ? index->getLimitedValue() : 0);
  }
  return s.types.Pointer(pointer->storage, part);
}

}  // namespace

Id SelectInlineSpirv(Selector& s, llvm::CallInst& call) {
  auto* global =
      call.arg_empty() ? nullptr : llvm::dyn_cast<llvm::GlobalVariable>(call.getArgOperand(0));
  const auto description = global != nullptr ? Declaration::Of(*global) : std::nullopt;
  const auto instruction =
      description ? description->attributes().Find(Attr::kVkExtInstruction) : std::nullopt;
  if (!instruction || !instruction->Int() ||
      description->parameters().size() + 1 != call.arg_size()) {
    return s.Unsupported(call);
  }
  RequireFeatures(s.builder, description->attributes());

  const auto number = static_cast<uint32_t>(*instruction->Int());
  const llvm::StringRef set = instruction->String(1).value_or("");
  const Op opcode = set.empty() ? static_cast<Op>(number & spv::OpCodeMask) : Op::OpExtInst;
  Words words;
  if (!set.empty()) words = {s.builder.Import(set), number};
  for (const auto [argument, parameter] :
       llvm::zip(llvm::drop_begin(call.args()), description->parameters())) {
    if (parameter.attributes().Has(Attr::kVkExtLiteral)) {
      AppendLiteral(s, argument, parameter, words);
    } else {
      words.push_back(s.Use(Operand(s, argument, parameter)));
    }
  }
  if (s.builder.failed()) return 0;
  // HLSL cannot pass a type, so a value of it stands in.
  if (opcode == Op::OpCooperativeMatrixLengthKHR && call.arg_size() == 2) {
    words = {s.PlainOf(call.getArgOperand(1))->id};
  }
  const Type* type = FitToMemory(s, opcode, TypeFor(s, description->type(), call.getType()), words);
  if (call.getType()->isVoidTy()) return s.Emit(opcode, set.empty() ? nullptr : type, {}, words);

  const spirv::Entry* grammar = spirv::FindOpcode(opcode);
  const bool is_constant = grammar != nullptr &&
                           grammar->instruction_class == spirv::InstructionClass::kConstantCreation;
  const Id result =
      is_constant ? s.builder.InternGlobal(opcode, type, words) : s.Emit(opcode, type, {}, words);
  s.globals.Annotate(result, description->attributes());
  return AsValue(s, result, call.getType());
}

}  // namespace weft::selection
