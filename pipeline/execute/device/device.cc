#include "pipeline/execute/device/device.h"

#include <bit>
#include <cstdint>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/device/bindings.h"
#include "pipeline/execute/device/draw.h"
#include "pipeline/execute/device/session.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/validation.h"

namespace weft::device {
namespace {

void CheckSizes(Session& session, const Job& job) {
  const VkPhysicalDeviceLimits& limits = session.properties.limits;
  uint64_t threads = 1;
  for (const auto [axis, size] : llvm::enumerate(*job.entry_point->workgroup_size)) {
    threads *= size;
    if (size > limits.maxComputeWorkGroupSize[axis] ||
        threads > limits.maxComputeWorkGroupInvocations) {
      session.Fail("the workgroup is larger than the device allows");
    }
    if (job.groups[axis] > limits.maxComputeWorkGroupCount[axis])
      session.Fail("there are more groups than the device allows");
  }
}

// These would crash the driver, and with it the process.
void CheckCapabilities(Session& session, const Job& job) {
  const auto uses = [&](spv::Capability it) {
    return llvm::is_contained(job.reflection.capabilities, it);
  };
  if (uses(spv::Capability::PhysicalStorageBufferAddresses)) {
    session.Fail("the shader uses device addresses, which cannot be given values");
  }
  if (uses(spv::Capability::SparseResidency) &&
      session.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
    session.Fail(
        "the shader asks whether texels are resident, which lavapipe knows only of sparse images");
  }
}

// Whether the pipeline must ask for the job's wave size.
bool MustRequireWave(Session& session, uint32_t wave) {
  VkPhysicalDeviceVulkan13Properties sizes = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &sizes};
  WEFT_VK(session, vkGetPhysicalDeviceProperties2)(session.physical, &properties);
  if (wave == 0) return false;
  if (wave < sizes.minSubgroupSize || wave > sizes.maxSubgroupSize || !std::has_single_bit(wave)) {
    session.Fail(llvm::Twine(session.properties.deviceName) + " has waves of " +
                 llvm::Twine(sizes.minSubgroupSize) + " to " + llvm::Twine(sizes.maxSubgroupSize) +
                 " lanes, not " + llvm::Twine(wave));
  }
  return sizes.minSubgroupSize != sizes.maxSubgroupSize;
}

VkPipeline CreatePipeline(Session& session, const Job& job, llvm::ArrayRef<uint32_t> words,
                          VkPipelineLayout layout) {
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = job.wave};
  const VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = MustRequireWave(session, job.wave) ? &wave : nullptr,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = session.CreateShader(words),
                .pName = job.entry_point->name.c_str()},
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  if (!session.ok()) return pipeline;
  session.Check(WEFT_VK(session, vkCreateComputePipelines)(session.device, VK_NULL_HANDLE, 1, &info,
                                                           nullptr, &pipeline),
                "vkCreateComputePipelines");
  session.Own("vkDestroyPipeline", pipeline);
  return pipeline;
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
  if (computes) CheckSizes(session, job);
  CheckCapabilities(session, job);
  Bindings bindings(session, llvm::to_vector(llvm::make_pointer_range(job.resources)));
  if (job.pixels) return Draw(session, bindings, job, words);
  VkPipeline pipeline = CreatePipeline(session, job, words, bindings.layout);
  if (!session.ok()) return session.Status();

  bindings.Bind(VK_PIPELINE_BIND_POINT_COMPUTE);
  WEFT_VK(session, vkCmdBindPipeline)(session.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  WEFT_VK(session, vkCmdDispatch)(session.commands, job.groups[0], job.groups[1], job.groups[2]);
  return bindings.Finish();
}

}  // namespace weft::device
