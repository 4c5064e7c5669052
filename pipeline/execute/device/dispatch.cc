#include "pipeline/execute/device/dispatch.h"

#include <bit>

#include "llvm/ADT/STLExtras.h"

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

// Whether the pipeline must ask for the job's wave size.
bool MustRequireWave(Session& session, uint32_t wave) {
  const auto sizes = session.Properties<VkPhysicalDeviceVulkan13Properties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
  if (wave == 0) return false;
  if (wave < sizes.minSubgroupSize || wave > sizes.maxSubgroupSize || !std::has_single_bit(wave)) {
    session.Fail(llvm::Twine(session.properties.deviceName) + " has waves of " +
                 llvm::Twine(sizes.minSubgroupSize) + " to " + llvm::Twine(sizes.maxSubgroupSize) +
                 " lanes, not " + llvm::Twine(wave));
  }
  return sizes.minSubgroupSize != sizes.maxSubgroupSize;
}

VkPipeline CreatePipeline(Session& session, const Job& job, llvm::ArrayRef<uint32_t> words,
                          const Layout& layout) {
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .pNext = layout.for_stages,
      .requiredSubgroupSize = job.wave};
  const VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .pNext = layout.for_pipeline,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = MustRequireWave(session, job.wave) ? &wave : layout.for_stages,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = session.CreateShader(words),
                .pName = job.entry_point->name.c_str()},
      .layout = layout.handle};
  VkPipeline pipeline = VK_NULL_HANDLE;
  if (!session.ok()) return pipeline;
  session.Check(WEFT_VK(session, vkCreateComputePipelines)(session.device, VK_NULL_HANDLE, 1, &info,
                                                           nullptr, &pipeline),
                "vkCreateComputePipelines");
  session.Own("vkDestroyPipeline", pipeline);
  return pipeline;
}

}  // namespace

llvm::Error Dispatch(Session& session, Bindings& bindings, const Job& job,
                     llvm::ArrayRef<uint32_t> words) {
  CheckSizes(session, job);
  VkPipeline pipeline = CreatePipeline(session, job, words, bindings.layout());
  if (!session.ok()) return session.Status();

  bindings.Bind(VK_PIPELINE_BIND_POINT_COMPUTE);
  WEFT_VK(session, vkCmdBindPipeline)(session.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  WEFT_VK(session, vkCmdDispatch)(session.commands, job.groups[0], job.groups[1], job.groups[2]);
  return bindings.Finish();
}

}  // namespace weft::device
