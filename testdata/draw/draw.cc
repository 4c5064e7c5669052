// Draws once into a 4x4 image, under the validation layers, and prints its rows.
//
//   draw COUNT STAGE.spv...
//
// COUNT is the number of vertices, or of work groups for mesh shading; a patch has three. Each
// module's entry point is `main`. Set 0 holds a constant buffer of the floats 0, 1, 2, ... at
// binding 0, a 2x2 texture whose texels hold 0 to 15 at binding 1, and a nearest sampler at
// binding 2. Untouched pixels are -1. Any complaint from the layers is a failure.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "pipeline/execute/device/session.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::device {
namespace {

constexpr uint32_t kSize = 4;
constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr std::array kDescriptorTypes = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                         VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                         VK_DESCRIPTOR_TYPE_SAMPLER};

using Pixels = std::array<std::array<std::array<float, 4>, kSize>, kSize>;

void ExitIfFailed(llvm::Error error) { llvm::ExitOnError("draw: ")(std::move(error)); }

std::vector<uint32_t> ReadWords(const char* path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) ExitIfFailed(llvm::createFileError(path, file.getError()));
  std::vector<uint32_t> words((*file)->getBufferSize() / sizeof(uint32_t));
  std::memcpy(words.data(), (*file)->getBufferStart(), words.size() * sizeof(uint32_t));
  return words;
}

VkShaderStageFlagBits StageOf(std::span<const uint32_t> words) {
  constexpr size_t kHeaderWords = 5;
  for (size_t i = kHeaderWords; i + 1 < words.size(); i += std::max(words[i] >> 16, 1U)) {
    if (static_cast<spv::Op>(words[i] & 0xFFFF) != spv::Op::OpEntryPoint) continue;
    const auto model = static_cast<spv::ExecutionModel>(words[i + 1]);
    if (model == spv::ExecutionModel::TaskEXT) return VK_SHADER_STAGE_TASK_BIT_EXT;
    if (model == spv::ExecutionModel::MeshEXT) return VK_SHADER_STAGE_MESH_BIT_EXT;
    // The five classic stages have the same order in both.
    if (model <= spv::ExecutionModel::Fragment) {
      return static_cast<VkShaderStageFlagBits>(1U << words[i + 1]);
    }
  }
  return VK_SHADER_STAGE_ALL;
}

class Scene {
 public:
  Scene() : session_({.validate = true}) {
    ExitIfFailed(session_.Status());
    CreateLayout();
    FillDescriptors();
  }

  void AddStage(std::span<const uint32_t> words) {
    stages_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                       .stage = StageOf(words),
                       .module = session_.CreateShader({words.data(), words.size()}),
                       .pName = "main"});
    stage_bits_ |= stages_.back().stage;
  }

  Pixels Draw(uint32_t count) {
    const Image target = CreateImage(kSize, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    const Buffer copy = session_.CreateBuffer(std::vector<uint8_t>(sizeof(Pixels)));
    ExitIfFailed(session_.Status());
    Render(target, count);
    session_.Synchronize();
    WEFT_VK(session_, vkCmdCopyImageToBuffer)(
        session_.commands, target.handle, VK_IMAGE_LAYOUT_GENERAL, copy.handle, 1, &target.whole);
    ExitIfFailed(session_.Submit());
    Pixels pixels;
    std::memcpy(&pixels, copy.bytes, sizeof(Pixels));
    return pixels;
  }

 private:
  Image CreateImage(uint32_t size, VkImageUsageFlags usage) {
    return session_.CreateImage(VK_IMAGE_VIEW_TYPE_2D, kFormat, {size, size, 1}, 1, usage);
  }

  void CreateLayout() {
    std::array<VkDescriptorSetLayoutBinding, kDescriptorTypes.size()> bindings;
    std::array<VkDescriptorPoolSize, kDescriptorTypes.size()> sizes;
    for (uint32_t i = 0; i < kDescriptorTypes.size(); ++i) {
      bindings[i] = {i, kDescriptorTypes[i], 1, VK_SHADER_STAGE_ALL, nullptr};
      sizes[i] = {kDescriptorTypes[i], 1};
    }
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = bindings.size(),
        .pBindings = bindings.data()};
    VkDescriptorSetLayout set_layout = WEFT_VK_CREATE(session_, DescriptorSetLayout, set);
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout};
    layout_ = WEFT_VK_CREATE(session_, PipelineLayout, layout);
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = sizes.size(),
                                             .pPoolSizes = sizes.data()};
    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = WEFT_VK_CREATE(session_, DescriptorPool, pool),
        .descriptorSetCount = 1,
        .pSetLayouts = &set_layout};
    ExitIfFailed(session_.Status());
    session_.Check(WEFT_VK(session_, vkAllocateDescriptorSets)(session_.device, &info, &set_),
                   "vkAllocateDescriptorSets");
  }

  void FillDescriptors() {
    std::array<float, 256> numbers;
    std::iota(numbers.begin(), numbers.end(), 0);
    const Buffer constants =
        session_.CreateBuffer({reinterpret_cast<const uint8_t*>(numbers.data()), sizeof(numbers)});
    const Image texture = CreateImage(2, VK_IMAGE_USAGE_SAMPLED_BIT);
    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    const VkDescriptorImageInfo image = {WEFT_VK_CREATE(session_, Sampler, nearest), texture.view,
                                         VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo buffer = {constants.handle, 0, VK_WHOLE_SIZE};
    ExitIfFailed(session_.Status());
    WEFT_VK(session_, vkCmdCopyBufferToImage)(session_.commands, constants.handle, texture.handle,
                                              VK_IMAGE_LAYOUT_GENERAL, 1, &texture.whole);
    session_.Synchronize();
    for (uint32_t i = 0; i < kDescriptorTypes.size(); ++i) {
      const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                          .dstSet = set_,
                                          .dstBinding = i,
                                          .descriptorCount = 1,
                                          .descriptorType = kDescriptorTypes[i],
                                          .pImageInfo = &image,
                                          .pBufferInfo = &buffer};
      WEFT_VK(session_, vkUpdateDescriptorSets)(session_.device, 1, &write, 0, nullptr);
    }
  }

  VkPipeline CreatePipeline() {
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = (stage_bits_ & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) != 0
                        ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                        : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = 3};
    const VkViewport viewport = {0, 0, kSize, kSize, 0, 1};
    const VkRect2D scissor = {{0, 0}, {kSize, kSize}};
    const VkPipelineViewportStateCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &scissor};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState replace = {.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &replace};
    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &kFormat};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = static_cast<uint32_t>(stages_.size()),
        .pStages = stages_.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pTessellationState = &tessellation,
        .pViewportState = &view,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pColorBlendState = &blend,
        .layout = layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    session_.Check(WEFT_VK(session_, vkCreateGraphicsPipelines)(session_.device, VK_NULL_HANDLE, 1,
                                                                &info, nullptr, &pipeline),
                   "vkCreateGraphicsPipelines");
    ExitIfFailed(session_.Status());
    session_.Own("vkDestroyPipeline", pipeline);
    return pipeline;
  }

  void Render(const Image& target, uint32_t count) {
    const VkRenderingAttachmentInfo attachment = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = target.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue = {.color = {.float32 = {-1, -1, -1, -1}}}};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{0, 0}, {kSize, kSize}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &attachment};
    VkCommandBuffer commands = session_.commands;
    WEFT_VK(session_, vkCmdBeginRendering)(commands, &info);
    WEFT_VK(session_, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                         CreatePipeline());
    WEFT_VK(session_, vkCmdBindDescriptorSets)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_,
                                               0, 1, &set_, 0, nullptr);
    if ((stage_bits_ & VK_SHADER_STAGE_MESH_BIT_EXT) != 0) {
      WEFT_VK(session_, vkCmdDrawMeshTasksEXT)(commands, count, 1, 1);
    } else {
      WEFT_VK(session_, vkCmdDraw)(commands, count, 1, 0, 0);
    }
    WEFT_VK(session_, vkCmdEndRendering)(commands);
  }

  Session session_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::vector<VkPipelineShaderStageCreateInfo> stages_;
  VkShaderStageFlags stage_bits_ = 0;
};

void Draw(uint32_t count, std::span<char*> paths) {
  Scene scene;
  for (const char* path : paths) scene.AddStage(ReadWords(path));
  const Pixels pixels = scene.Draw(count);
  for (uint32_t y = 0; y < kSize; ++y) {
    std::printf("row %u:", y);
    for (const auto& [r, g, b, a] : pixels[y]) std::printf(" (%.4g %.4g %.4g %.4g)", r, g, b, a);
    std::printf("\n");
  }
}

}  // namespace
}  // namespace weft::device

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fprintf(stderr, "usage: draw COUNT STAGE.spv...\n");
    return 2;
  }
  weft::device::Draw(std::strtoul(argv[1], nullptr, 10), {argv + 2, argv + argc});
  return 0;
}
