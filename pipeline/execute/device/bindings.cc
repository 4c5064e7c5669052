#include "pipeline/execute/device/bindings.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/spirv/grammar.h"

namespace weft::device {
namespace {

using spirv::VariableKind;

static_assert(static_cast<int>(VariableKind::kStorageBuffer) == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);

// A job holds each component as wide as the shader sees it.
bool HoldsWholeComponents(spv::ImageFormat format) {
  return format == spv::ImageFormat::Unknown ||
         llvm::StringRef(
             spirv::EnumerantName(spirv::OperandKind::kImageFormat, spirv::Word(format)))
             .contains("32");
}

VkImageViewType ViewType(const spirv::ImageTraits& image) {
  switch (image.dim) {
    case spv::Dim::Dim1D:
      return image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case spv::Dim::Dim3D:
      return VK_IMAGE_VIEW_TYPE_3D;
    case spv::Dim::Cube:
      return image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default:
      return image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

VkSampler CreateSampler(Session& session, const Sampler& sampler) {
  const auto address = static_cast<VkSamplerAddressMode>(sampler.address);
  const VkSamplerCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = static_cast<VkFilter>(sampler.filter),
      .minFilter = static_cast<VkFilter>(sampler.filter),
      .mipmapMode = static_cast<VkSamplerMipmapMode>(sampler.mip_filter),
      .addressModeU = address,
      .addressModeV = address,
      .addressModeW = address,
      .compareEnable = sampler.comparison.has_value(),
      .compareOp =
          static_cast<VkCompareOp>(sampler.comparison.value_or(Sampler::Comparison::kLessEqual)),
      .maxLod = VK_LOD_CLAMP_NONE};
  return WEFT_VK_CREATE(session, Sampler, info);
}

}  // namespace

// Each count of components has three formats in a row: unsigned, signed and float.
VkFormat FormatOf(const spirv::Type& type) {
  const spirv::Type& scalar = type.element ? *type.element : type;
  if (scalar.width != 32 || type.scalars > 4) return VK_FORMAT_UNDEFINED;
  const int kind = scalar.Is(spv::Op::OpTypeFloat) ? 2 : scalar.is_signed;
  return static_cast<VkFormat>(VK_FORMAT_R32_UINT + 3 * (type.scalars - 1) + kind);
}

Bindings::Bindings(Session& session, llvm::ArrayRef<Resource*> resources) : session_(session) {
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, Resource*> slots;
  for (Resource* resource : resources) {
    const spirv::Variable& variable = resource->variable;
    if (variable.kind == VariableKind::kPushConstant &&
        (push_constants_.empty() || resource->is_set)) {
      push_constants_ = *resource->bytes;
      push_constants_.resize(llvm::alignTo(push_constants_.size(), 4));
    }
    if (!variable.IsDescriptor()) continue;
    Resource*& holder = slots[{variable.set, variable.binding, resource->element}];
    if (holder && holder->variable.kind != variable.kind) {
      session.Fail(holder->name + " and " + resource->name + " share a binding but differ in kind");
    }
    if (!holder || (resource->is_set && !holder->is_set)) holder = resource;
  }
  for (const auto& [slot, resource] : slots) {
    if (session.ok()) Add(*resource);
  }
  if (push_constants_.size() > session.properties.limits.maxPushConstantsSize) {
    session.Fail("the push constants are larger than the device allows");
  }
  if (session.ok()) CreateSets();
}

void Bindings::Add(Resource& resource) {
  const spirv::Variable& variable = resource.variable;
  if (variable.kind > VariableKind::kStorageBuffer) {
    return session_.Fail(resource.name + " is of a kind that cannot be given values");
  }
  if (variable.set >= session_.properties.limits.maxBoundDescriptorSets) {
    return session_.Fail(resource.name + " is in a set beyond the device's limit");
  }
  Descriptor& descriptor = descriptors_.emplace_back(
      Descriptor{.resource = &resource, .type = static_cast<VkDescriptorType>(variable.kind)});
  descriptor.buffer = session_.CreateBuffer(*resource.bytes);
  const spirv::Type& type =
      variable.type->Is(spv::Op::OpTypeSampledImage) ? *variable.type->element : *variable.type;
  if (type.Is(spv::Op::OpTypeImage) && session_.ok()) AddImage(descriptor, type);
}

void Bindings::AddImage(Descriptor& descriptor, const spirv::Type& type) {
  const Resource& resource = *descriptor.resource;
  const spirv::ImageTraits& image = type.image;
  const VkFormat format = FormatOf(*resource.type->element);
  if (format == VK_FORMAT_UNDEFINED || !HoldsWholeComponents(image.format) || image.multisampled) {
    return session_.Fail(resource.name +
                         " must have one sample and 32-bit components to be given values");
  }
  if (image.dim == spv::Dim::Buffer) {
    const VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                         .buffer = descriptor.buffer.handle,
                                         .format = format,
                                         .range = VK_WHOLE_SIZE};
    descriptor.texels = WEFT_VK_CREATE(session_, BufferView, info);
    return;
  }

  const auto [width, height, depth] = resource.extent;
  const bool is_line = image.dim == spv::Dim::Dim1D, is_volume = image.dim == spv::Dim::Dim3D;
  const uint32_t layers = is_volume ? 1 : is_line ? height * depth : depth;
  const bool fits = image.dim == spv::Dim::Cube ? width == height && layers % 6 == 0
                                                : layers == 1 || image.arrayed;
  if (!fits) return session_.Fail("the size of " + resource.name + " does not suit its type");
  descriptor.image = session_.CreateImage(
      ViewType(image), format, {width, is_line ? 1 : height, is_volume ? depth : 1}, layers,
      image.storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT, resource.levels);
  if (!session_.ok()) return;
  for (uint32_t level = 0; level < resource.levels; ++level) {
    const auto [extent, first] = resource.LevelAt(level);
    VkBufferImageCopy copy = descriptor.image.whole;
    copy.bufferOffset = first * resource.type->stride;
    copy.imageSubresource.mipLevel = level;
    copy.imageExtent = {extent[0], is_line ? 1 : extent[1], is_volume ? extent[2] : 1};
    WEFT_VK(session_, vkCmdCopyBufferToImage)(session_.commands, descriptor.buffer.handle,
                                              descriptor.image.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                                              &copy);
  }
}

void Bindings::CreateSets() {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings;
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Descriptor& descriptor : descriptors_) {
    const spirv::Variable& variable = descriptor.resource->variable;
    bindings.resize(variable.set + 1);
    if (descriptor.resource->element == 0)
      bindings.back().push_back(
          {variable.binding, descriptor.type, 0, VK_SHADER_STAGE_ALL, nullptr});
    ++bindings.back().back().descriptorCount;
    sizes.push_back({descriptor.type, 1});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  for (const auto& set : bindings) {
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<uint32_t>(set.size()),
        .pBindings = set.data()};
    layouts.push_back(WEFT_VK_CREATE(session_, DescriptorSetLayout, info));
  }
  const auto count = static_cast<uint32_t>(layouts.size());
  const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0,
                                     static_cast<uint32_t>(push_constants_.size())};
  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = count,
                                           .pSetLayouts = layouts.data(),
                                           .pushConstantRangeCount = range.size != 0,
                                           .pPushConstantRanges = &range};
  layout = WEFT_VK_CREATE(session_, PipelineLayout, info);
  if (count == 0) return;

  const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                           .maxSets = count,
                                           .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                           .pPoolSizes = sizes.data()};
  const VkDescriptorSetAllocateInfo allocation = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = WEFT_VK_CREATE(session_, DescriptorPool, pool),
      .descriptorSetCount = count,
      .pSetLayouts = layouts.data()};
  sets_.resize(count);
  if (!session_.ok() || !session_.Check(WEFT_VK(session_, vkAllocateDescriptorSets)(
                                            session_.device, &allocation, sets_.data()),
                                        "vkAllocateDescriptorSets"))
    return;
  for (const Descriptor& descriptor : descriptors_) Write(descriptor);
}

// Vulkan reads whichever of the three the type calls for.
void Bindings::Write(const Descriptor& descriptor) {
  const Resource& resource = *descriptor.resource;
  const bool samples = resource.variable.kind <= VariableKind::kCombinedImageSampler;
  VkSampler sampler = samples ? CreateSampler(session_, resource.sampler) : VK_NULL_HANDLE;
  const VkDescriptorImageInfo image = {sampler, descriptor.image.view, VK_IMAGE_LAYOUT_GENERAL};
  const VkDescriptorBufferInfo buffer = {descriptor.buffer.handle, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = sets_[resource.variable.set],
                                      .dstBinding = resource.variable.binding,
                                      .dstArrayElement = resource.element,
                                      .descriptorCount = 1,
                                      .descriptorType = descriptor.type,
                                      .pImageInfo = &image,
                                      .pBufferInfo = &buffer,
                                      .pTexelBufferView = &descriptor.texels};
  WEFT_VK(session_, vkUpdateDescriptorSets)(session_.device, 1, &write, 0, nullptr);
}

void Bindings::Bind(VkPipelineBindPoint point) {
  session_.Synchronize();
  if (!sets_.empty()) {
    WEFT_VK(session_, vkCmdBindDescriptorSets)(session_.commands, point, layout, 0, sets_.size(),
                                               sets_.data(), 0, nullptr);
  }
  if (!push_constants_.empty()) {
    WEFT_VK(session_, vkCmdPushConstants)(session_.commands, layout, VK_SHADER_STAGE_ALL, 0,
                                          push_constants_.size(), push_constants_.data());
  }
}

llvm::Error Bindings::Finish() {
  session_.Synchronize();
  for (const Descriptor& it : descriptors_) {
    if (!it.image.handle || !it.resource->variable.writable) continue;
    WEFT_VK(session_, vkCmdCopyImageToBuffer)(session_.commands, it.image.handle,
                                              VK_IMAGE_LAYOUT_GENERAL, it.buffer.handle, 1,
                                              &it.image.whole);
  }
  if (llvm::Error error = session_.Submit()) return error;
  for (const Descriptor& it : descriptors_)
    std::copy_n(it.buffer.bytes, it.resource->bytes->size(), it.resource->bytes->begin());
  return llvm::Error::success();
}

}  // namespace weft::device
