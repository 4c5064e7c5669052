#include "pipeline/spirv/heaps.h"

namespace weft::spirv {

std::optional<HeapAccess> AsHeapAccess(const Instruction& it, const Definitions& definitions) {
  using spv::Op;
  const bool is_buffer = it.opcode == Op::OpBufferPointerEXT;
  const Instruction& chain = is_buffer ? definitions[OperandAt(it, 0)] : it;
  if (chain.opcode != Op::OpUntypedAccessChainKHR || chain.operands.size() != 3)
    return std::nullopt;
  const Instruction &array = definitions[chain.operands[0]], &heap = definitions[chain.operands[1]];
  if (array.opcode != Op::OpTypeRuntimeArray || heap.opcode != Op::OpUntypedVariableKHR)
    return std::nullopt;

  const Instruction& pointer = definitions[it.type];
  const Instruction& type =
      is_buffer ? definitions.Pointee(pointer) : definitions[OperandAt(array, 0)];
  if (type.result == 0 || type.opcode == Op::OpTypeBufferEXT) return std::nullopt;
  return HeapAccess{heap.result, chain.operands[2], type.result,
                    OperandAt<spv::StorageClass>(pointer, 0)};
}

}  // namespace weft::spirv
