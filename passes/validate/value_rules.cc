#include "passes/validate/value_rules.h"

#include "llvm/ADT/STLExtras.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace weft::validate {
namespace {

using spv::Op;
using spv::StorageClass;
using Scalar = PlainType::Scalar;

constexpr size_t kMaxIndices = 255;
constexpr uint32_t kUndefinedComponent = 0xFFFFFFFF;

// Of an instruction that works on each lane of its scalars or vectors: a letter for its result, and
// one for each operand. Null for any other.
//
//   b  booleans          i  integers             ?  any of these
//   f  floats            u  unsigned integers    =  the type of the one before
//   s  floats below 64   n  numbers              r  the type of the result
//
// A capital is also as wide as the one before.
const char* SignatureOf(Op opcode) {
  switch (opcode) {
    case Op::OpFNegate:
      return "f=";
    case Op::OpFAdd:
    case Op::OpFSub:
    case Op::OpFMul:
    case Op::OpFDiv:
    case Op::OpFRem:
    case Op::OpFMod:
      return "f==";
    case Op::OpSNegate:
    case Op::OpNot:
      return "iI";
    case Op::OpIAdd:
    case Op::OpISub:
    case Op::OpIMul:
    case Op::OpSDiv:
    case Op::OpBitwiseOr:
    case Op::OpBitwiseXor:
    case Op::OpBitwiseAnd:
      return "iII";
    case Op::OpUDiv:
    case Op::OpUMod:
      return "u==";
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
    case Op::OpShiftLeftLogical:
      return "iIi";
    case Op::OpLogicalNot:
      return "b=";
    case Op::OpLogicalEqual:
    case Op::OpLogicalNotEqual:
    case Op::OpLogicalOr:
    case Op::OpLogicalAnd:
      return "b==";
    case Op::OpSelect:
      return "?brr";
    case Op::OpConvertFToU:
      return "uf";
    case Op::OpConvertFToS:
      return "if";
    case Op::OpConvertSToF:
    case Op::OpConvertUToF:
      return "fi";
    case Op::OpBitcast:
      return "nN";
    default:
      if (opcode >= Op::OpIEqual && opcode <= Op::OpSLessThanEqual) return "biI";
      if (opcode >= Op::OpFOrdEqual && opcode <= Op::OpFUnordGreaterThanEqual) return "bf=";
      return nullptr;
  }
}

// The same in GLSL.std.450.
const char* SignatureOf(GLSLstd450 instruction) {
  switch (instruction) {
    case GLSLstd450RoundEven:
    case GLSLstd450Trunc:
    case GLSLstd450FAbs:
    case GLSLstd450FSign:
    case GLSLstd450Floor:
    case GLSLstd450Ceil:
    case GLSLstd450Fract:
    case GLSLstd450Sqrt:
    case GLSLstd450InverseSqrt:
    case GLSLstd450Normalize:
      return "f=";
    case GLSLstd450Sin:
    case GLSLstd450Cos:
    case GLSLstd450Exp:
    case GLSLstd450Log:
    case GLSLstd450Exp2:
    case GLSLstd450Log2:
      return "s=";
    case GLSLstd450Pow:
      return "s==";
    case GLSLstd450FMin:
    case GLSLstd450FMax:
    case GLSLstd450NMin:
    case GLSLstd450NMax:
    case GLSLstd450Step:
    case GLSLstd450Reflect:
      return "f==";
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
    case GLSLstd450FMix:
    case GLSLstd450SmoothStep:
    case GLSLstd450Fma:
      return "f===";
    case GLSLstd450UMin:
    case GLSLstd450UMax:
    case GLSLstd450SMin:
    case GLSLstd450SMax:
      return "iII";
    default:
      return nullptr;
  }
}

bool Fits(char letter, const PlainType& type, const PlainType& before, const PlainType& result) {
  if (type.lanes != result.lanes) return false;
  switch (letter) {
    case '=':
      return &type == &before;
    case 'r':
      return &type == &result;
    case 'b':
      return type.scalar == Scalar::kBool;
    case 'f':
      return type.scalar == Scalar::kFloat;
    case 's':
      return type.scalar == Scalar::kFloat && type.width < 64;
    case 'u':
      return type.scalar == Scalar::kUnsigned;
    case 'i':
      return type.IsInteger();
    case 'I':
      return type.IsInteger() && type.width == before.width;
    case 'n':
      return type.width != 0;
    case 'N':
      return type.width == before.width;
    default:
      return true;
  }
}

}  // namespace

bool IsGlsl(const Instruction& import) {
  return import.opcode == Op::OpExtInstImport &&
         spirv::StringAt(import, 0) == spirv::ImportName(spirv::ExtendedSet::kGlsl);
}

ValueRules::ValueRules(const Module& module, const Definitions& definitions, const Marks& marks,
                       const PlainTypes& types)
    : version_(module.version),
      definitions_(definitions),
      marks_(marks),
      types_(types),
      writable_(module.bound) {}

bool ValueRules::Prove(const Instruction& instruction) {
  if (marks_.IsSingledOut(instruction.result)) return false;
  const llvm::ArrayRef<uint32_t> words = instruction.operands;
  if (words.empty()) return false;
  const Id type = instruction.type;
  switch (instruction.opcode) {
    case Op::OpAccessChain:
      return ProveAccessChain(instruction);
    case Op::OpLoad:
      return words.size() == 1 && ProveAccess(words[0], type);
    case Op::OpStore:
      return words.size() == 2 && ProveAccess(words[0], TypeOfValue(words[1])) &&
             IsWritable(definitions_[words[0]]);
    case Op::OpArrayLength:
      return words.size() == 2 && ProveArrayLength(instruction);
    case Op::OpCompositeExtract:
      return PartAt(words[0], words.drop_front()) == type;
    case Op::OpCompositeInsert:
      return words.size() > 2 && TypeOfValue(words[1]) == type && TypeOfValue(words[0]) != 0 &&
             PartAt(words[1], words.drop_front(2)) == TypeOfValue(words[0]);
    case Op::OpCompositeConstruct:
      return ProveConstruction(instruction);
    case Op::OpVectorShuffle:
      return words.size() > 2 && ProveShuffle(instruction);
    case Op::OpCopyLogical:
      return words.size() == 1 && version_ >= spirv::Version(1, 4) && types_[type].is_value &&
             TypeOfValue(words[0]) != type && MatchLogically(TypeOfValue(words[0]), type);
    case Op::OpVectorTimesScalar:
    case Op::OpDot:
      return words.size() == 2 && ProveProduct(instruction);
    case Op::OpExtInst:
      return words.size() > 2 && words[1] < GLSLstd450Count && IsGlsl(definitions_[words[0]]) &&
             ProveLanewise(SignatureOf(static_cast<GLSLstd450>(words[1])), type,
                           words.drop_front(2));
    case Op::OpPhi:
      for (size_t i = 0; i < words.size(); i += 2) {
        if (TypeOfValue(words[i]) != type) return false;
      }
      return true;
    default:
      return ProveLanewise(SignatureOf(instruction.opcode), type, words);
  }
}

bool ValueRules::ProveEnding(llvm::ArrayRef<Instruction> ending, Id result_type) const {
  const Instruction& last = ending.back();
  const size_t size = last.operands.size();
  if (const Instruction& merge = ending.front(); ending.size() == 2) {
    const bool is_loop = merge.opcode == Op::OpLoopMerge;
    // The first two bits of a control exclude each other, and take no operands.
    if (merge.operands.size() != (is_loop ? 3 : 2) || merge.operands.back() > 2 ||
        (last.opcode != Op::OpBranchConditional && !(is_loop && last.opcode == Op::OpBranch))) {
      return false;
    }
  }
  switch (last.opcode) {
    case Op::OpBranch:
      return size == 1;
    case Op::OpBranchConditional:
      return size == 3 && types_[TypeOfValue(last.operands[0])].Is(Op::OpTypeBool);
    case Op::OpReturn:
      return size == 0 && definitions_[result_type].opcode == Op::OpTypeVoid;
    case Op::OpUnreachable:
      return size == 0;
    default:
      return false;
  }
}

Id ValueRules::TypeOfValue(Id value) const {
  const Instruction& definition = definitions_[value];
  const bool is_plain = types_[definition.type].is_value && definition.opcode != Op::OpFunction &&
                        !marks_.IsSingledOut(definition.result);
  return is_plain ? definition.type : 0;
}

const PlainType& ValueRules::TypeOfPointer(Id pointer) const {
  const Instruction& definition = definitions_[pointer];
  const PlainType& type = types_[definition.type];
  const bool is_declaration =
      definition.opcode == Op::OpVariable || definition.opcode == Op::OpBufferPointerEXT;
  const bool is_derived =
      type.storage == StorageClass::PhysicalStorageBuffer
          ? definition.opcode != Op::OpFunction
          : definition.opcode == Op::OpAccessChain || definition.opcode == Op::OpFunctionParameter;
  const bool is_plain = is_declaration || (is_derived && !marks_.IsSingledOut(pointer));
  return is_plain && type.Is(Op::OpTypePointer) ? type : types_[0];
}

bool ValueRules::IsWritable(const Instruction& pointer) const {
  const PlainType& type = types_[pointer.type];
  if (type.storage != StorageClass::Uniform) {
    // Whether a hit's attributes may be written depends on the stage.
    return type.storage != StorageClass::PushConstant &&
           type.storage != StorageClass::HitAttributeKHR &&
           type.storage != StorageClass::ShaderRecordBufferKHR;
  }
  return pointer.opcode == Op::OpVariable ? type.block == Marks::kBufferBlock
                                          : writable_[pointer.result];
}

bool ValueRules::ProveLanewise(const char* signature, Id result_type,
                               llvm::ArrayRef<Id> operands) const {
  const PlainType& result = types_[result_type];
  if (signature == nullptr || result.lanes == 0 || !Fits(*signature++, result, result, result)) {
    return false;
  }
  const PlainType* before = &result;
  for (const Id operand : operands) {
    const PlainType& type = types_[TypeOfValue(operand)];
    if (*signature == 0 || !Fits(*signature++, type, *before, result)) return false;
    before = &type;
  }
  return *signature == 0;
}

bool ValueRules::ProveProduct(const Instruction& instruction) const {
  const Id vector = TypeOfValue(instruction.operands[0]);
  const Id other = TypeOfValue(instruction.operands[1]);
  const PlainType& type = types_[vector];
  if (!type.Is(Op::OpTypeVector) || type.scalar != Scalar::kFloat) return false;
  return instruction.opcode == Op::OpDot ? other == vector && instruction.type == type.element
                                         : other == type.element && instruction.type == vector;
}

// The type of a part of a value, or 0.
Id ValueRules::PartAt(Id composite, llvm::ArrayRef<uint32_t> indices) const {
  if (indices.empty() || indices.size() > kMaxIndices) return 0;
  Id type = TypeOfValue(composite);
  for (const uint32_t index : indices) type = types_[type].Part(index);
  return type;
}

bool ValueRules::ProveConstruction(const Instruction& instruction) const {
  const PlainType& whole = types_[instruction.type];
  if (!whole.is_value || (whole.Is(Op::OpTypeVector) && instruction.operands.size() < 2)) {
    return false;
  }
  uint32_t count = 0;
  for (const Id operand : instruction.operands) {
    const Id type = TypeOfValue(operand);
    const PlainType& part = types_[type];
    if (whole.Is(Op::OpTypeVector) && part.Is(Op::OpTypeVector) && part.element == whole.element) {
      count += part.count;
    } else if (type == 0 || type != whole.Part(count++)) {
      return false;
    }
  }
  return count == whole.count;
}

bool ValueRules::ProveShuffle(const Instruction& instruction) const {
  const llvm::ArrayRef<uint32_t> components = llvm::ArrayRef(instruction.operands).drop_front(2);
  const PlainType& result = types_[instruction.type];
  if (!result.Is(Op::OpTypeVector) || result.count != components.size()) return false;
  uint32_t count = 0;
  for (const Id operand : llvm::ArrayRef(instruction.operands).take_front(2)) {
    const PlainType& source = types_[TypeOfValue(operand)];
    if (!source.Is(Op::OpTypeVector) || source.element != result.element) return false;
    count += source.count;
  }
  return llvm::all_of(components,
                      [&](uint32_t it) { return it < count || it == kUndefinedComponent; });
}

bool ValueRules::ProveAccessChain(const Instruction& instruction) {
  const llvm::ArrayRef<Id> indices = llvm::ArrayRef(instruction.operands).drop_front();
  const PlainType& base = TypeOfPointer(instruction.operands[0]);
  const PlainType& result = types_[instruction.type];
  if (!base.Is(Op::OpTypePointer) || !result.Is(Op::OpTypePointer) ||
      base.storage != result.storage || indices.size() > kMaxIndices) {
    return false;
  }
  Id pointee = base.element;
  for (const Id index : indices) {
    const PlainType& whole = types_[pointee];
    if (whole.Is(Op::OpTypeStruct)) {
      pointee = whole.Part(types_.Number(index).value_or(whole.count));
      continue;
    }
    const Instruction& definition = definitions_[index];
    const PlainType& type = types_[TypeOfValue(index)];
    if (whole.Is(Op::OpTypePointer) || type.lanes != 1 || !type.IsInteger()) return false;
    const bool may_be_negative =
        type.scalar == Scalar::kSigned && definition.opcode == Op::OpConstant &&
        static_cast<int32_t>(types_.Number(index).value_or(UINT32_MAX)) < 0;
    if (may_be_negative) return false;
    pointee = whole.element;
  }
  if (pointee != result.element) return false;
  writable_[instruction.result] = IsWritable(definitions_[instruction.operands[0]]);
  return true;
}

// An access to device memory must say how it is aligned.
bool ValueRules::ProveAccess(Id pointer, Id type) const {
  const PlainType& memory = TypeOfPointer(pointer);
  return types_[type].is_value && memory.element == type &&
         memory.storage != StorageClass::PhysicalStorageBuffer;
}

bool ValueRules::ProveArrayLength(const Instruction& instruction) const {
  const PlainType& result = types_[instruction.type];
  const PlainType& pointer = TypeOfPointer(instruction.operands[0]);
  const PlainType& block = types_[pointer.element];
  if (pointer.storage == StorageClass::Uniform && block.block == Marks::kBlock) return false;
  return result.lanes == 1 && result.scalar == Scalar::kUnsigned && result.width == 32 &&
         block.Is(Op::OpTypeStruct) &&
         types_[block.Part(instruction.operands[1])].Is(Op::OpTypeRuntimeArray);
}

bool ValueRules::MatchLogically(Id a, Id b) {
  if (a == b || matching_.contains({a, b})) return true;
  const PlainType& first = types_[a];
  const PlainType& second = types_[b];
  if (first.opcode != second.opcode || first.count != second.count) return false;
  bool matches = false;
  if (first.Is(Op::OpTypeArray)) {
    matches = definitions_[a].operands[1] == definitions_[b].operands[1] &&
              MatchLogically(first.element, second.element);
  } else if (first.Is(Op::OpTypeStruct)) {
    matches = std::ranges::equal(definitions_[a].operands, definitions_[b].operands,
                                 [&](Id x, Id y) { return MatchLogically(x, y); });
  }
  if (matches) matching_.insert({a, b});
  return matches;
}

}  // namespace weft::validate
