// Descriptors in sets, at the bindings that the module gives them.

#include <vector>

#include "pipeline/execute/device/descriptors.h"

namespace weft::device {
namespace {

class Sets : public Layout {
 public:
  Sets(Session& session, llvm::ArrayRef<Descriptor> descriptors,
       llvm::ArrayRef<uint8_t> push_constants)
      : session_(session), push_constants_(push_constants) {
    const std::vector<VkDescriptorSetLayout> layouts = CreateSetLayouts(descriptors);
    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0,
                                       static_cast<uint32_t>(push_constants.size())};
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = static_cast<uint32_t>(layouts.size()),
        .pSetLayouts = layouts.data(),
        .pushConstantRangeCount = range.size != 0,
        .pPushConstantRanges = &range};
    handle = WEFT_VK_CREATE(session_, PipelineLayout, info);
    if (layouts.empty() || !Allocate(layouts, descriptors)) return;
    for (const Descriptor& descriptor : descriptors) Write(descriptor);
  }

  void Bind(VkPipelineBindPoint point) const override {
    if (!sets_.empty()) {
      WEFT_VK(session_, vkCmdBindDescriptorSets)(session_.commands, point, handle, 0, sets_.size(),
                                                 sets_.data(), 0, nullptr);
    }
    if (!push_constants_.empty()) {
      WEFT_VK(session_, vkCmdPushConstants)(session_.commands, handle, VK_SHADER_STAGE_ALL, 0,
                                            push_constants_.size(), push_constants_.data());
    }
  }

 private:
  std::vector<VkDescriptorSetLayout> CreateSetLayouts(llvm::ArrayRef<Descriptor> descriptors) {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings;
    for (const Descriptor& descriptor : descriptors) {
      const spirv::Variable& variable = descriptor.resource->variable;
      if (variable.set >= session_.properties.limits.maxBoundDescriptorSets) {
        session_.Fail(descriptor.resource->name + " is in a set beyond the device's limit");
        return {};
      }
      bindings.resize(variable.set + 1);
      if (descriptor.resource->element == 0)
        bindings.back().push_back(
            {variable.binding, descriptor.type, 0, VK_SHADER_STAGE_ALL, nullptr});
      ++bindings.back().back().descriptorCount;
    }
    std::vector<VkDescriptorSetLayout> layouts;
    for (const auto& set : bindings) {
      const VkDescriptorSetLayoutCreateInfo info = {
          .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
          .bindingCount = static_cast<uint32_t>(set.size()),
          .pBindings = set.data()};
      layouts.push_back(WEFT_VK_CREATE(session_, DescriptorSetLayout, info));
    }
    return layouts;
  }

  bool Allocate(llvm::ArrayRef<VkDescriptorSetLayout> layouts,
                llvm::ArrayRef<Descriptor> descriptors) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (const Descriptor& descriptor : descriptors) sizes.push_back({descriptor.type, 1});
    const auto count = static_cast<uint32_t>(layouts.size());
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = count,
                                             .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                             .pPoolSizes = sizes.data()};
    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = WEFT_VK_CREATE(session_, DescriptorPool, pool),
        .descriptorSetCount = count,
        .pSetLayouts = layouts.data()};
    sets_.resize(count);
    return session_.ok() && session_.Check(WEFT_VK(session_, vkAllocateDescriptorSets)(
                                               session_.device, &info, sets_.data()),
                                           "vkAllocateDescriptorSets");
  }

  // Vulkan reads whichever of the four the type calls for.
  void Write(const Descriptor& it) {
    const bool samples = it.type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    VkSampler sampler = samples ? WEFT_VK_CREATE(session_, Sampler, it.sampler) : VK_NULL_HANDLE;
    const VkDescriptorImageInfo image = {sampler, it.image.view, VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo buffer = {it.buffer.handle, 0, VK_WHOLE_SIZE};
    const VkBufferViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                         .buffer = it.buffer.handle,
                                         .format = it.format,
                                         .range = VK_WHOLE_SIZE};
    const bool has_texels = it.format != VK_FORMAT_UNDEFINED && !it.image.handle;
    VkBufferView texels = has_texels ? WEFT_VK_CREATE(session_, BufferView, view) : VK_NULL_HANDLE;
    const VkWriteDescriptorSetAccelerationStructureKHR scene = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
        .accelerationStructureCount = 1,
        .pAccelerationStructures = &it.scene.handle};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .pNext = it.scene.handle ? &scene : nullptr,
                                        .dstSet = sets_[it.resource->variable.set],
                                        .dstBinding = it.resource->variable.binding,
                                        .dstArrayElement = it.resource->element,
                                        .descriptorCount = 1,
                                        .descriptorType = it.type,
                                        .pImageInfo = &image,
                                        .pBufferInfo = &buffer,
                                        .pTexelBufferView = &texels};
    if (session_.ok())
      WEFT_VK(session_, vkUpdateDescriptorSets)(session_.device, 1, &write, 0, nullptr);
  }

  Session& session_;
  llvm::ArrayRef<uint8_t> push_constants_;
  std::vector<VkDescriptorSet> sets_;
};

}  // namespace

std::unique_ptr<Layout> CreateSets(Session& session, llvm::ArrayRef<Descriptor> descriptors,
                                   llvm::ArrayRef<uint8_t> push_constants) {
  return std::make_unique<Sets>(session, descriptors, push_constants);
}

}  // namespace weft::device
