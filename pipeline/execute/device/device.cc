#include "pipeline/execute/device/device.h"

#include <cstdint>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/device/bindings.h"
#include "pipeline/execute/device/dispatch.h"
#include "pipeline/execute/device/draw.h"
#include "pipeline/execute/device/session.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/validation.h"

namespace weft::device {
namespace {

// These would crash the driver, and with it the process.
void CheckCapabilities(Session& session, const Job& job) {
  const auto uses = [&](spv::Capability it) {
    return llvm::is_contained(job.reflection.capabilities, it);
  };
  if (uses(spv::Capability::PhysicalStorageBufferAddresses)) {
    session.Fail("the shader uses device addresses, which cannot be given values");
  }
  if (uses(spv::Capability::LongVectorEXT))
    session.Require(VK_EXT_SHADER_LONG_VECTOR_EXTENSION_NAME);
  if (uses(spv::Capability::ShaderEnqueueAMDX))
    session.Fail("the shader is a node of a work graph, which only `weft sim` runs");
  if (uses(spv::Capability::SparseResidency) &&
      session.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
    session.Fail(
        "the shader asks whether texels are resident, which lavapipe knows only of sparse images");
  }
}

}  // namespace

llvm::Error Run(Job& job, const Settings& settings) {
  const bool computes = job.entry_point && job.entry_point->workgroup_size &&
                        job.entry_point->model == spv::ExecutionModel::GLCompute;
  if (!computes && !job.pixels) {
    return llvm::createStringError(
        "a device runs only compute entry points, and pixel shaders with --pixels; `weft sim` runs "
        "any function");
  }
  if (job.pixels && job.wave != 0)
    return llvm::createStringError("a device chooses the wave size of a pixel shader itself");
  if (llvm::Error error = job.Specialize()) return error;
  const std::vector<uint32_t> words = spirv::Encode(job.module);
  if (const auto violation =
          spirv::Validate(words, {SPV_ENV_VULKAN_1_3, spirv::BlockLayout::kScalar})) {
    return llvm::createStringError("invalid SPIR-V for Vulkan: " + violation->message);
  }

  Session session(settings);
  if (!session.ok()) return session.Status();
  CheckCapabilities(session, job);
  Bindings bindings(session, job);
  if (!session.ok()) return session.Status();
  return job.pixels ? Draw(session, bindings, job, words) : Dispatch(session, bindings, job, words);
}

}  // namespace weft::device
