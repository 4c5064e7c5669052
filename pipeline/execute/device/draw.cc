#include "pipeline/execute/device/draw.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "pipeline/spirv/text.h"

namespace weft::device {
namespace {

using llvm::formatv;
using spirv::VariableKind;

constexpr uint32_t kTexelBytes = 16;  // every device can draw to four components

const spirv::Type& ScalarOf(const spirv::Type& type) { return type.element ? *type.element : type; }

// "float3", as the vertex shader's text declares it.
std::string NameOf(const spirv::Type& type) {
  const spirv::Type& scalar = ScalarOf(type);
  return formatv("{0}{1}",
                 scalar.Is(spv::Op::OpTypeFloat) ? "float"
                 : scalar.is_signed              ? "int"
                                                 : "uint",
                 type.scalars);
}

// Hands attribute 0 on as the position, and the others as the inputs.
std::string VertexShader(llvm::ArrayRef<const Resource*> inputs) {
  std::string interface, decorations, globals, code;
  for (size_t i = 0; i <= inputs.size(); ++i) {
    const spirv::Variable* input = i == 0 ? nullptr : &inputs[i - 1]->variable;
    const std::string type = input ? NameOf(*input->type) : "float4";
    interface += formatv(" %in{0} %out{0}", i);
    decorations += formatv("OpDecorate %in{0} Location {0}\n", i);
    decorations +=
        input ? formatv("OpDecorate %out{0} Location {1}\nOpDecorate %out{0} Component {2}\n", i,
                        *input->location, input->component)
                    .str()
              : "OpDecorate %out0 BuiltIn Position\n";
    globals += formatv(
        "%from{0} = OpTypePointer Input %{1}\n%in{0} = OpVariable %from{0} Input\n"
        "%to{0} = OpTypePointer Output %{1}\n%out{0} = OpVariable %to{0} Output\n",
        i, type);
    code += formatv("%value{0} = OpLoad %{1} %in{0}\nOpStore %out{0} %value{0}\n", i, type);
  }
  std::string types = "%float1 = OpTypeFloat 32\n%int1 = OpTypeInt 32 1\n%uint1 = OpTypeInt 32 0\n";
  for (const char* scalar : {"float", "int", "uint"}) {
    for (const int count : {2, 3, 4})
      types += formatv("%{0}{1} = OpTypeVector %{0}1 {1}\n", scalar, count);
  }
  return formatv(
      "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
      "OpEntryPoint Vertex %main \"main\"{0}\n{1}{2}{3}"
      "%void = OpTypeVoid\n%function = OpTypeFunction %void\n"
      "%main = OpFunction %void None %function\n%entry = OpLabel\n{4}OpReturn\nOpFunctionEnd\n",
      interface, decorations, types, globals, code);
}

// In clip space, with the z and w that SV_Position was given.
std::array<std::array<float, 4>, Rectangle::kCorners> Corners(const Job& job) {
  const auto position = llvm::find_if(job.resources, [](const Resource& it) {
    return it.variable.built_in == spv::BuiltIn::FragCoord;
  });
  std::array<std::array<float, 4>, Rectangle::kCorners> corners;
  for (auto [index, corner] : llvm::enumerate(corners)) {
    corner = {0, 0, 0, 1};
    if (position != job.resources.end())
      std::memcpy(&corner, position->bytes->data() + index * sizeof corner, sizeof corner);
    const float w = corner[3];
    corner = {index % 2 ? w : -w, index / 2 ? w : -w, corner[2] * w, w};
  }
  return corners;
}

class Drawing {
 public:
  Drawing(Session& session, Job& job) : session_(session), job_(job) {
    const Rectangle& pixels = *job.pixels;
    area_ = {{0, 0}, {pixels.width, pixels.height}};
    if (const auto& only = pixels.only)
      area_ = {{static_cast<int32_t>((*only)[0]), static_cast<int32_t>((*only)[1])}, {1, 1}};
    const VkPhysicalDeviceLimits& limits = session.properties.limits;
    if (pixels.width > limits.maxFramebufferWidth || pixels.height > limits.maxFramebufferHeight)
      session.Fail("the picture is larger than the device allows");
    const auto corners = Corners(job);
    AddAttribute({reinterpret_cast<const uint8_t*>(&corners), sizeof corners},
                 VK_FORMAT_R32G32B32A32_SFLOAT);
    for (Resource& resource : job.resources) {
      if (session.ok() && resource.variable.kind >= VariableKind::kInput) Add(resource);
    }
    if (attributes_.size() > limits.maxVertexInputAttributes)
      session.Fail("the shader has more inputs than the device has vertex attributes");
  }

  llvm::Error Run(Bindings& bindings, llvm::ArrayRef<uint32_t> words) {
    VkPipeline pipeline = CreatePipeline(bindings.layout(), words);
    if (!session_.ok()) return session_.Status();
    bindings.Bind(VK_PIPELINE_BIND_POINT_GRAPHICS);
    Render(pipeline);
    session_.Synchronize();
    for (const Target& target : targets_) {
      if (!target.resource) continue;
      VkBufferImageCopy copy = target.image.whole;
      copy.imageOffset = {area_.offset.x, area_.offset.y, 0};
      copy.imageExtent = {area_.extent.width, area_.extent.height, 1};
      WEFT_VK(session_, vkCmdCopyImageToBuffer)(session_.commands, target.image.handle,
                                                VK_IMAGE_LAYOUT_GENERAL, target.copy.handle, 1,
                                                &copy);
    }
    if (llvm::Error error = bindings.Finish()) return error;
    for (const Target& target : targets_) {
      for (uint64_t i = 0; target.resource && i < PixelCount(); ++i) {
        const uint32_t size = target.resource->type->stride;
        std::memcpy(target.resource->bytes->data() + i * size, target.copy.bytes + i * kTexelBytes,
                    size);
      }
    }
    return llvm::Error::success();
  }

 private:
  struct Target {
    Resource* resource = nullptr;
    VkFormat format = VK_FORMAT_UNDEFINED;
    Image image;
    Buffer copy;
  };

  uint64_t PixelCount() const { return uint64_t{area_.extent.width} * area_.extent.height; }

  void AddAttribute(llvm::ArrayRef<uint8_t> corners, VkFormat format) {
    const auto index = static_cast<uint32_t>(attributes_.size());
    attributes_.push_back({index, index, format, 0});
    streams_.push_back({index, static_cast<uint32_t>(corners.size() / Rectangle::kCorners),
                        VK_VERTEX_INPUT_RATE_VERTEX});
    buffers_.push_back(session_.CreateBuffer(corners).handle);
  }

  void Add(Resource& resource) {
    const spirv::Variable& variable = resource.variable;
    const bool is_input = variable.kind == VariableKind::kInput;
    if (is_input && variable.built_in &&
        (variable.built_in == spv::BuiltIn::FragCoord || !resource.is_set))
      return;
    const bool is_plain = variable.location && variable.index == 0 && !variable.type->IsArray() &&
                          !variable.type->Is(spv::Op::OpTypeMatrix) &&
                          FormatOf(*variable.type) != VK_FORMAT_UNDEFINED;
    if (!is_plain ||
        (!is_input && *variable.location >= session_.properties.limits.maxColorAttachments)) {
      return session_.Fail(
          "a device draws only with inputs and render targets that are 32-bit scalars "
          "or vectors, which " +
          resource.name + " is not");
    }
    if (is_input) {
      inputs_.push_back(&resource);
      return AddAttribute(*resource.bytes, FormatOf(*variable.type));
    }
    const VkFormat format = FormatOf(job_.reflection.types.VectorOf(ScalarOf(*variable.type), 4));
    targets_.resize(std::max<size_t>(targets_.size(), *variable.location + 1));
    targets_[*variable.location] = {
        &resource, format,
        session_.CreateImage(VK_IMAGE_VIEW_TYPE_2D, format,
                             {job_.pixels->width, job_.pixels->height, 1}, 1,
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
        session_.CreateBuffer(std::vector<uint8_t>(PixelCount() * kTexelBytes))};
  }

  VkPipeline CreatePipeline(const Layout& layout, llvm::ArrayRef<uint32_t> words) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .pNext = layout.for_stages,
         .stage = VK_SHADER_STAGE_VERTEX_BIT,
         .module = session_.CreateShader(llvm::cantFail(spirv::Assemble(VertexShader(inputs_)))),
         .pName = "main"},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .pNext = layout.for_stages,
         .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
         .module = session_.CreateShader(words),
         .pName = job_.entry_point->name.c_str()}};
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = static_cast<uint32_t>(streams_.size()),
        .pVertexBindingDescriptions = streams_.data(),
        .vertexAttributeDescriptionCount = static_cast<uint32_t>(attributes_.size()),
        .pVertexAttributeDescriptions = attributes_.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkViewport viewport = {
        0, 0, static_cast<float>(job_.pixels->width), static_cast<float>(job_.pixels->height),
        0, 1};
    const VkPipelineViewportStateCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &area_};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .frontFace = VK_FRONT_FACE_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const auto count = static_cast<uint32_t>(targets_.size());
    const std::vector<VkPipelineColorBlendAttachmentState> replace(count, {.colorWriteMask = 0xF});
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = count,
        .pAttachments = replace.data()};
    const auto formats = llvm::map_to_vector(targets_, [](const Target& it) { return it.format; });
    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .pNext = layout.for_pipeline,
        .colorAttachmentCount = count,
        .pColorAttachmentFormats = formats.data()};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = std::size(stages),
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &view,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pColorBlendState = &blend,
        .layout = layout.handle};
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (!session_.ok()) return pipeline;
    session_.Check(WEFT_VK(session_, vkCreateGraphicsPipelines)(session_.device, VK_NULL_HANDLE, 1,
                                                                &info, nullptr, &pipeline),
                   "vkCreateGraphicsPipelines");
    session_.Own("vkDestroyPipeline", pipeline);
    return pipeline;
  }

  // Each target is cleared to zeros.
  void Render(VkPipeline pipeline) {
    const auto attachments = llvm::map_to_vector<1>(targets_, [](const Target& it) {
      return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = it.image.view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    });
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = area_,
                                  .layerCount = 1,
                                  .colorAttachmentCount = static_cast<uint32_t>(attachments.size()),
                                  .pColorAttachments = attachments.data()};
    const std::vector<VkDeviceSize> offsets(buffers_.size());
    VkCommandBuffer commands = session_.commands;
    WEFT_VK(session_, vkCmdBeginRendering)(commands, &info);
    WEFT_VK(session_, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    WEFT_VK(session_, vkCmdBindVertexBuffers)(commands, 0, buffers_.size(), buffers_.data(),
                                              offsets.data());
    WEFT_VK(session_, vkCmdDraw)(commands, Rectangle::kCorners, 1, 0, 0);
    WEFT_VK(session_, vkCmdEndRendering)(commands);
  }

  Session& session_;
  Job& job_;
  VkRect2D area_;
  std::vector<const Resource*> inputs_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
  std::vector<VkVertexInputBindingDescription> streams_;
  std::vector<VkBuffer> buffers_;
  std::vector<Target> targets_;  // by location
};

}  // namespace

llvm::Error Draw(Session& session, Bindings& bindings, Job& job, llvm::ArrayRef<uint32_t> words) {
  return Drawing(session, job).Run(bindings, words);
}

}  // namespace weft::device
