// Draws once into a 4x4 image, under the validation layers, and prints its rows.
//
//   draw COUNT STAGE.spv...
//
// COUNT is the number of vertices, or of work groups for mesh shading; a patch has three. Each
// module's entry point is `main`. Set 0 holds a constant buffer of the floats 0, 1, 2, ... at
// binding 0, a 2x2 texture whose texels hold 0 to 15 at binding 1, and a nearest sampler at
// binding 2. Untouched pixels are -1. Any complaint from the layers is a failure.

#include <dlfcn.h>
#include <vulkan/vulkan.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <span>
#include <vector>

#include "spirv/unified1/spirv.hpp11"

// The Vulkan function `name`, of the Session in scope.
#define VK(name) reinterpret_cast<PFN_vk##name>(find_function_(instance_, "vk" #name))

namespace {

constexpr uint32_t kSize = 4;
constexpr uint32_t kConstantCount = 256;
constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

[[noreturn]] void Fail(const char* message) {
  std::fprintf(stderr, "draw: %s\n", message);
  std::_Exit(1);
}

void Check(VkResult result) {
  if (result < 0) Fail("a Vulkan call failed");
}

VkBool32 OnMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                   VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                   const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
  Fail(data->pMessage);
}

std::vector<uint32_t> ReadWords(const char* path) {
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 4);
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
  Fail("a module has no graphics entry point");
}

// An image that the host reads and writes directly.
struct Image {
  std::span<float> Row(uint32_t y) const { return {texels + y * pitch, size_t{size} * 4}; }

  uint32_t size;
  VkImage image = nullptr;
  VkImageView view = nullptr;
  float* texels = nullptr;
  size_t pitch = 0;
};

// Objects live until the process ends.
class Session {
 public:
  Session() {
    CreateInstance();
    CreateDevice();
    target_ = CreateImage(kSize, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    texture_ = CreateImage(2, VK_IMAGE_USAGE_SAMPLED_BIT);
    for (uint32_t y = 0; y < 2; ++y)
      std::iota(texture_.Row(y).begin(), texture_.Row(y).end(), y * 8);
    CreateDescriptors();
  }

  void AddStage(std::span<const uint32_t> words) {
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = words.size_bytes(),
                                           .pCode = words.data()};
    stages_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                       .stage = StageOf(words),
                       .module = Create(VK(CreateShaderModule), info),
                       .pName = "main"});
    stage_bits_ |= stages_.back().stage;
  }

  const Image& Draw(uint32_t count) {
    VkCommandBuffer commands = BeginCommands();
    MakeGeneral(commands, target_);
    MakeGeneral(commands, texture_);
    Render(commands, count);
    Check(VK(EndCommandBuffer)(commands));
    VkQueue queue = nullptr;
    VK(GetDeviceQueue)(device_, 0, 0, &queue);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    Check(VK(QueueSubmit)(queue, 1, &submit, nullptr));
    Check(VK(QueueWaitIdle)(queue));
    return target_;
  }

 private:
  template <typename Info, typename Handle>
  Handle Create(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                const Info& info) {
    Handle handle = nullptr;
    Check(create(device_, &info, nullptr, &handle));
    return handle;
  }

  void CreateInstance() {
    void* loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (loader == nullptr) Fail("no Vulkan loader");
    find_function_ =
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = 1,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = 1,
                                       .ppEnabledExtensionNames = &extension};
    Check(VK(CreateInstance)(&info, nullptr, &instance_));
    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = OnMessage};
    VkDebugUtilsMessengerEXT messenger = nullptr;
    Check(VK(CreateDebugUtilsMessengerEXT)(instance_, &listener, nullptr, &messenger));
  }

  // With every feature that the device has.
  void CreateDevice() {
    uint32_t count = 1;
    VkPhysicalDevice physical = nullptr;
    Check(VK(EnumeratePhysicalDevices)(instance_, &count, &physical));
    if (count == 0) Fail("no device");
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    VkPhysicalDeviceVulkan13Features v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = &mesh};
    VkPhysicalDeviceVulkan12Features v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13};
    VkPhysicalDeviceVulkan11Features v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &v11};
    VK(GetPhysicalDeviceFeatures2)(physical, &features);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const char* extension = VK_EXT_MESH_SHADER_EXTENSION_NAME;
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &features,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &extension};
    Check(VK(CreateDevice)(physical, &info, nullptr, &device_));
  }

  // lavapipe's one memory type is the host's.
  std::pair<VkDeviceMemory, float*> Allocate(VkDeviceSize size) {
    VkDeviceMemory memory =
        Create(VK(AllocateMemory),
               {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size});
    void* data = nullptr;
    Check(VK(MapMemory)(device_, memory, 0, size, 0, &data));
    return {memory, static_cast<float*>(data)};
  }

  Image CreateImage(uint32_t size, VkImageUsageFlags usage) {
    VkImage image = Create(VK(CreateImage), {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                             .imageType = VK_IMAGE_TYPE_2D,
                                             .format = kFormat,
                                             .extent = {size, size, 1},
                                             .mipLevels = 1,
                                             .arrayLayers = 1,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .tiling = VK_IMAGE_TILING_LINEAR,
                                             .usage = usage,
                                             .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED});
    VkMemoryRequirements needs;
    VK(GetImageMemoryRequirements)(device_, image, &needs);
    const auto [memory, texels] = Allocate(needs.size);
    Check(VK(BindImageMemory)(device_, image, memory, 0));
    const VkImageSubresource level = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
    VkSubresourceLayout layout;
    VK(GetImageSubresourceLayout)(device_, image, &level, &layout);
    VkImageView view =
        Create(VK(CreateImageView), {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = kFormat,
                                     .subresourceRange = kWholeImage});
    return {size, image, view, texels, layout.rowPitch / sizeof(float)};
  }

  VkBuffer CreateConstants() {
    VkBuffer buffer = Create(VK(CreateBuffer), {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                .size = kConstantCount * sizeof(float),
                                                .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT});
    VkMemoryRequirements needs;
    VK(GetBufferMemoryRequirements)(device_, buffer, &needs);
    const auto [memory, constants] = Allocate(needs.size);
    std::iota(constants, constants + kConstantCount, 0);
    Check(VK(BindBufferMemory)(device_, buffer, memory, 0));
    return buffer;
  }

  void CreateDescriptors() {
    constexpr std::array kTypes = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                   VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLER};
    std::array<VkDescriptorSetLayoutBinding, kTypes.size()> bindings;
    std::array<VkDescriptorPoolSize, kTypes.size()> sizes;
    for (uint32_t i = 0; i < kTypes.size(); ++i) {
      bindings[i] = {i, kTypes[i], 1, VK_SHADER_STAGE_ALL, nullptr};
      sizes[i] = {kTypes[i], 1};
    }
    VkDescriptorSetLayout set_layout =
        Create(VK(CreateDescriptorSetLayout),
               {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                .bindingCount = bindings.size(),
                .pBindings = bindings.data()});
    layout_ =
        Create(VK(CreatePipelineLayout), {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &set_layout});
    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = Create(VK(CreateDescriptorPool),
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1,
                                  .poolSizeCount = sizes.size(),
                                  .pPoolSizes = sizes.data()}),
        .descriptorSetCount = 1,
        .pSetLayouts = &set_layout};
    Check(VK(AllocateDescriptorSets)(device_, &info, &set_));

    const VkDescriptorBufferInfo buffer = {CreateConstants(), 0, VK_WHOLE_SIZE};
    const VkDescriptorImageInfo image = {
        Create(VK(CreateSampler), {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}), texture_.view,
        VK_IMAGE_LAYOUT_GENERAL};
    for (uint32_t i = 0; i < kTypes.size(); ++i) {
      const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                          .dstSet = set_,
                                          .dstBinding = i,
                                          .descriptorCount = 1,
                                          .descriptorType = kTypes[i],
                                          .pImageInfo = &image,
                                          .pBufferInfo = &buffer};
      VK(UpdateDescriptorSets)(device_, 1, &write, 0, nullptr);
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
    VkPipeline pipeline = nullptr;
    Check(VK(CreateGraphicsPipelines)(device_, nullptr, 1, &info, nullptr, &pipeline));
    return pipeline;
  }

  VkCommandBuffer BeginCommands() {
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool =
            Create(VK(CreateCommandPool), {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        .commandBufferCount = 1};
    VkCommandBuffer commands = nullptr;
    Check(VK(AllocateCommandBuffers)(device_, &info, &commands));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    Check(VK(BeginCommandBuffer)(commands, &begin));
    return commands;
  }

  void MakeGeneral(VkCommandBuffer commands, const Image& image) {
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_PREINITIALIZED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = image.image,
        .subresourceRange = kWholeImage};
    VK(CmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &barrier);
  }

  void Render(VkCommandBuffer commands, uint32_t count) {
    const VkRenderingAttachmentInfo attachment = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = target_.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue = {.color = {.float32 = {-1, -1, -1, -1}}}};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{0, 0}, {kSize, kSize}},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &attachment};
    VK(CmdBeginRendering)(commands, &info);
    VK(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, CreatePipeline());
    VK(CmdBindDescriptorSets)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_, 0,
                              nullptr);
    if ((stage_bits_ & VK_SHADER_STAGE_MESH_BIT_EXT) != 0) {
      VK(CmdDrawMeshTasksEXT)(commands, count, 1, 1);
    } else {
      VK(CmdDraw)(commands, count, 1, 0, 0);
    }
    VK(CmdEndRendering)(commands);
  }

  PFN_vkGetInstanceProcAddr find_function_ = nullptr;
  VkInstance instance_ = nullptr;
  VkDevice device_ = nullptr;
  Image target_ = {};
  Image texture_ = {};
  VkPipelineLayout layout_ = nullptr;
  VkDescriptorSet set_ = nullptr;
  std::vector<VkPipelineShaderStageCreateInfo> stages_;
  VkShaderStageFlags stage_bits_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) Fail("usage: draw COUNT STAGE.spv...");
  Session session;
  for (int i = 2; i < argc; ++i) session.AddStage(ReadWords(argv[i]));
  const Image& image = session.Draw(std::strtoul(argv[1], nullptr, 10));
  for (uint32_t y = 0; y < kSize; ++y) {
    std::printf("row %u:", y);
    for (size_t x = 0; x < kSize; ++x) {
      const std::span<const float> pixel = image.Row(y).subspan(x * 4);
      std::printf(" (%.4g %.4g %.4g %.4g)", pixel[0], pixel[1], pixel[2], pixel[3]);
    }
    std::printf("\n");
  }
  std::fflush(stdout);
  std::_Exit(0);
}
