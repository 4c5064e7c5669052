// Vulkan lets a device take one descriptor for the whole wave, unless the operand that names the
// resource in an access is decorated NonUniform, or the resource is from a built-in heap.

#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

// Whether the instruction uses the resource that its first operand names, and does not just pass it
// on.
bool IsAccess(const Machine& machine, const Instruction& at) {
  using enum spv::Op;
  if (at.opcode == OpLoad) return !IsHandle(machine.types[at.type].WithoutArrays());
  const auto within = [&](Op first, Op last) { return at.opcode >= first && at.opcode <= last; };
  return at.opcode == OpStore || at.opcode == OpArrayLength || IsAtomic(at.opcode) ||
         within(OpImageSampleImplicitLod, OpImageWrite) ||
         within(OpImageQueryFormat, OpImageQuerySamples) ||
         within(OpImageSparseSampleImplicitLod, OpImageSparseDrefGather) ||
         at.opcode == OpImageSparseRead;
}

// Reports if `operand` names several descriptors of one array, and `marked` does not say so.
void RequireUniform(Machine& machine, const Lanes& lanes, const Instruction& at, Id operand,
                    Id marked) {
  const unsigned shift = IsHandle(machine.TypeOf(operand)) ? 0 : 32;
  const auto object_of = [&](Thread* thread) -> const Object& {
    const uint32_t index = Step{machine, *thread, at}.RowOf(operand).Unsigned(0) >> shift;
    return machine.objects[index < machine.objects.size() ? index : 0];
  };
  const Object& first = object_of(lanes.front());
  if (first.home != Object::Home::kResource || first.resource->variable.heap) return;
  const auto* other = llvm::find_if(lanes, [&](Thread* thread) {
    const Object& object = object_of(thread);
    return &object != &first && object.variable == first.variable;
  });
  if (other == lanes.end() || machine.annotations.Find(marked, spv::Decoration::NonUniform)) return;
  machine.Report(Finding::Kind::kDivergentDescriptor, at, **other,
                 "uses " + object_of(*other).resource->name + " while thread " +
                     llvm::Twine(lanes.front()->number) + " uses " + first.resource->name +
                     ", without NonUniformResourceIndex");
}

}  // namespace

void CheckDescriptors(Machine& machine, const Lanes& lanes, const Instruction& at) {
  if (lanes.size() == 1) return;
  if (at.opcode == Op::OpSampledImage) {
    // An access looks only at the image, so the sampler is checked here.
    RequireUniform(machine, lanes, at, spirv::OperandAt(at, 1), at.result);
  } else if (IsAccess(machine, at)) {
    RequireUniform(machine, lanes, at, spirv::OperandAt(at, 0), spirv::OperandAt(at, 0));
  }
}

}  // namespace weft::sim
