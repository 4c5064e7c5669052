#include "pipeline/core/target.h"

#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"

namespace weft {
namespace {

constexpr Target kVulkan = {.name = "vulkan", .title = "Vulkan"};
// Logical SPIR-V for no API in particular.
constexpr Target kLogical = {.name = "vulkan", .title = "logical SPIR-V", .links = true};
constexpr Target kOpenCl32 = {
    .name = "opencl", .title = "OpenCL", .pointer_bits = 32, .links = true};
constexpr Target kOpenCl64 = {
    .name = "opencl", .title = "OpenCL", .pointer_bits = 64, .links = true};
constexpr Target kDxil = {
    .name = "dxil", .title = "DXIL", .format = Target::Format::kDxil, .links = true};

}  // namespace

bool Target::CanCall(const llvm::Function& callee) const {
  if (callee.isTargetIntrinsic()) return IsSpirv() || callee.getName().starts_with("llvm.dx.");
  const OperationRow& row = OperationOf(&callee);
  if (!row.IsNeutral()) return IsSpirv() || OperationName(&callee).empty();
  // Only SPIR-V has addresses of buffers.
  return row.Has(OperationRow::kShapesIr) && (IsSpirv() || row.id != IrOp::kAddress);
}

std::string Target::CannotExpress(const llvm::Twine& what) const {
  return ("the " + llvm::Twine(title) + " target cannot express " + what).str();
}

const Target& Unit::target() const { return TargetOf(triple); }

const Target& TargetOf(const llvm::Triple& triple) {
  if (triple.isDXIL()) return kDxil;
  if (triple.getArch() == llvm::Triple::spirv32) return kOpenCl32;
  if (triple.getArch() == llvm::Triple::spirv64) return kOpenCl64;
  return triple.isVulkanOS() ? kVulkan : kLogical;
}

}  // namespace weft
