#include "pipeline/spirv/operands.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

namespace weft::spirv {
namespace {

static_assert(std::endian::native == std::endian::little, "strings are read in place");

using spv::Op;

// Each step consumes words, and returns false where the grammar ends.
template <typename Visit>
struct Walk {
  const Instruction& instruction;
  const Definitions& definitions;
  Visit visit;
  size_t next = 0;

  size_t Left() const { return instruction.operands.size() - next; }

  bool Take(OperandKind kind, size_t words = 1) {
    if (words > Left()) return false;
    visit(kind, next);
    next += words;
    return true;
  }

  bool List(const Entry* entry) {
    if (!entry) return false;
    for (const Operand operand : entry->Operands()) {
      do {
        if (Left() == 0) return true;
        const bool is_word =
            operand.kind == OperandKind::kIdRef || operand.kind == OperandKind::kLiteralInteger;
        if (!(is_word ? Take(operand.kind) : One(operand.kind))) return false;
      } while (operand.quantifier == Quantifier::kMany);
    }
    return true;
  }

  bool Enumerant(OperandKind kind, uint32_t word) {
    Take(kind);
    if (CategoryOf(kind) == Category::kValueEnum) {
      const Entry* entry = FindEnumerant(kind, word);
      const bool may_have_parameters =
          kind == OperandKind::kDecoration || kind == OperandKind::kExecutionMode;
      return entry ? List(entry) : !may_have_parameters;
    }
    for (; word != 0; word &= word - 1) {
      if (!List(FindEnumerant(kind, word & -word))) return false;
    }
    return true;
  }

  // Other sets take only ids, which is what OpExtInst's own grammar goes on to say.
  bool Extended(uint32_t number) {
    Take(OperandKind::kLiteralExtInstInteger);
    const std::string_view set = StringAt(definitions[instruction.operands[0]], 0);
    return set != ImportName(ExtendedSet::kOpenCl) ||
           List(FindExtended(ExtendedSet::kOpenCl, number));
  }

  size_t CaseWords() const {
    return OperandAt(definitions.TypeOf(instruction.operands[0]), 0) == 64 ? 2 : 1;
  }

  bool One(OperandKind kind) {
    using enum OperandKind;
    const uint32_t word = instruction.operands[next];
    switch (kind) {
      case kLiteralString:
        return Take(kind, StringWords(StringAt(instruction, next)));
      case kLiteralContextDependentNumber:
        return Take(kind, Left());
      case kLiteralExtInstInteger:
        return Extended(word);
      case kLiteralSpecConstantOpInteger:
        return next == 0 && Take(kind) && List(FindOpcode(static_cast<Op>(word)));
      case kPairLiteralIntegerIdRef:
        return Take(kLiteralInteger, CaseWords()) && Take(kIdRef);
      case kPairIdRefLiteralInteger:
        return Take(kIdRef) && Take(kLiteralInteger);
      case kPairIdRefIdRef:
        return Take(kIdRef) && Take(kIdRef);
      default:
        const Category category = CategoryOf(kind);
        const bool is_enum = category == Category::kValueEnum || category == Category::kBitEnum;
        return is_enum ? Enumerant(kind, word) : Take(kind);
    }
  }
};

template <typename Visit>
size_t WalkOperands(const Instruction& instruction, const Definitions& definitions, Visit visit) {
  Walk<Visit> walk{instruction, definitions, visit};
  walk.List(FindOpcode(instruction.opcode));
  return walk.next;
}

}  // namespace

void AppendString(llvm::SmallVectorImpl<uint32_t>& words, std::string_view text) {
  const size_t start = words.size();
  words.resize(start + StringWords(text), 0);
  std::ranges::copy(text, reinterpret_cast<char*>(words.data() + start));
}

std::string_view StringAt(const Instruction& instruction, size_t index) {
  if (index >= instruction.operands.size()) return {};
  const std::string_view rest(reinterpret_cast<const char*>(instruction.operands.data() + index),
                              4 * (instruction.operands.size() - index));
  return rest.substr(0, rest.find('\0'));
}

bool IsReflection(const Instruction& annotation) {
  using enum spv::Decoration;
  const bool on_member =
      annotation.opcode == Op::OpMemberDecorate || annotation.opcode == Op::OpMemberDecorateString;
  const auto decoration = OperandAt<spv::Decoration>(annotation, on_member ? 2 : 1);
  return decoration == UserSemantic || decoration == UserTypeGOOGLE || decoration == CounterBuffer;
}

Definitions::Definitions(const Module& module) : definitions_(module.bound) {
  for (const auto& section : module.sections) {
    for (const Instruction& instruction : section) {
      if (instruction.result != 0 && instruction.result < module.bound) {
        definitions_[instruction.result] = &instruction;
      }
    }
  }
}

// An element type comes before its array, which bounds the walk even in a malformed module.
const Instruction& Definitions::WithoutArrays(const Instruction& type) const {
  const Instruction* inner = &type;
  while (inner->opcode == Op::OpTypeArray || inner->opcode == Op::OpTypeRuntimeArray) {
    const Instruction* element = &(*this)[OperandAt(*inner, 0)];
    if (element == &none_ || element >= inner) return none_;
    inner = element;
  }
  return *inner;
}

const Instruction& Definitions::Scalar(const Instruction& type) const {
  const Instruction* inner = &type;
  for (const Op outer : {Op::OpTypeMatrix, Op::OpTypeVector}) {
    if (inner->opcode == outer) inner = &(*this)[OperandAt(*inner, 0)];
  }
  return *inner;
}

std::optional<uint64_t> Definitions::Constant(Id id) const {
  const Instruction& constant = (*this)[id];
  switch (constant.opcode) {
    case Op::OpConstant:
    case Op::OpSpecConstant:
      return OperandAt<uint64_t>(constant, 0) | OperandAt<uint64_t>(constant, 1) << 32;
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue:
      return 1;
    case Op::OpConstantFalse:
    case Op::OpSpecConstantFalse:
    case Op::OpConstantNull:
      return 0;
    default:
      return std::nullopt;
  }
}

size_t ForEachOperand(const Instruction& instruction, const Definitions& definitions,
                      llvm::function_ref<void(OperandKind, size_t)> visit) {
  return WalkOperands(instruction, definitions, visit);
}

size_t internal::WalkIds(const Instruction& instruction, const Definitions& definitions,
                         llvm::function_ref<void(size_t)> visit) {
  return WalkOperands(instruction, definitions, [&](OperandKind kind, size_t index) {
    using enum OperandKind;
    if (kind == kIdRef || kind == kIdScope || kind == kIdMemorySemantics) visit(index);
  });
}

}  // namespace weft::spirv
