#include "passes/validate/marks.h"

#include <utility>

namespace weft::validate {
namespace {

using spv::Decoration;
using spv::Op;

bool SetOnce(uint16_t& bits, Marks::Bit bit) {
  return (std::exchange(bits, bits | bit) & bit) == 0;
}

}  // namespace

Marks::Marks(const Module& module, const Definitions& definitions)
    : functions_(module[Section::kFunctions]), definitions_(definitions), ids_(module.bound) {
  members_.reserve(module[Section::kAnnotations].size());
}

bool Marks::Read(const Instruction& annotation) {
  const llvm::ArrayRef<uint32_t> words = annotation.operands;
  if (annotation.opcode == Op::OpDecorate && words.size() >= 2) {
    return ReadOfWhole(definitions_[words[0]], words.drop_front());
  }
  return annotation.opcode == Op::OpMemberDecorate && words.size() >= 3 &&
         ReadOfMember(definitions_[words[0]], words[1], words.drop_front(2));
}

bool Marks::ReadOfWhole(const Instruction& target, llvm::ArrayRef<uint32_t> words) {
  Whole& whole = ids_[target.result];
  const auto set_if = [&](bool fits, Bit bit) {
    return fits && words.size() == 1 && SetOnce(whole.bits, bit);
  };
  switch (static_cast<Decoration>(words[0])) {
    case Decoration::RelaxedPrecision:
      return set_if(IsAmong(target, functions_), kRelaxed);
    case Decoration::NoContraction:
      return set_if(IsAmong(target, functions_), kNoContraction);
    case Decoration::NonUniform:
      return set_if(IsAmong(target, functions_), kNonUniform);
    case Decoration::Block:
      return set_if(target.opcode == Op::OpTypeStruct, kBlock);
    case Decoration::BufferBlock:
      return set_if(target.opcode == Op::OpTypeStruct, kBufferBlock);
    case Decoration::ArrayStride:
      if (words.size() != 2 ||
          (target.opcode != Op::OpTypeArray && target.opcode != Op::OpTypeRuntimeArray)) {
        return false;
      }
      whole.number = words[1];
      return SetOnce(whole.bits, kArrayStride);
    default:
      return false;
  }
}

bool Marks::ReadOfMember(const Instruction& type, uint32_t index, llvm::ArrayRef<uint32_t> words) {
  const size_t count = type.operands.size();
  if (type.opcode != Op::OpTypeStruct || index >= count) return false;
  uint32_t& end = ids_[type.result].number;
  if (end == 0) {
    members_.resize(members_.size() + count);
    end = members_.size();
  }
  Member& member = members_[end - count + index];
  const auto set = [&](Bit bit) { return words.size() == 1 && SetOnce(member.bits, bit); };
  const auto set_number = [&](Bit bit, uint32_t& number) {
    number = words.back();
    return words.size() == 2 && SetOnce(member.bits, bit);
  };
  switch (static_cast<Decoration>(words[0])) {
    case Decoration::Offset:
      return set_number(kOffset, member.offset);
    case Decoration::MatrixStride:
      return set_number(kMatrixStride, member.matrix_stride);
    case Decoration::RowMajor:
      return set(kRowMajor);
    case Decoration::ColMajor:
      return set(kColumnMajor);
    case Decoration::NonWritable:
      return set(kNonWritable);
    case Decoration::RelaxedPrecision:
      return set(kRelaxed);
    default:
      return false;
  }
}

llvm::ArrayRef<Marks::Member> Marks::Members(const Instruction& type) const {
  return llvm::ArrayRef(members_)
      .take_front(ids_[type.result].number)
      .take_back(type.operands.size());
}

}  // namespace weft::validate
