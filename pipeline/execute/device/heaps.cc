// Descriptors in the two heaps of VK_EXT_descriptor_heap. A pipeline that uses them has no sets, so
// the resources with bindings follow those that the shader indexes, and are mapped there.
//
//   | ResourceDescriptorHeap[0] [1] ... | binding 0 | binding 1 [0] [1] ... | the driver's own |
//
// A slot has the same number in both heaps, which gives a combined image sampler its two halves.

#include <algorithm>
#include <vector>

#include "llvm/Support/MathExtras.h"
#include "pipeline/execute/device/descriptors.h"

namespace weft::device {
namespace {

struct Heap {
  VkHostAddressRangeEXT At(uint32_t slot) const { return {bytes + slot * stride, stride}; }

  VkDeviceSize stride = 0;
  uint8_t* bytes = nullptr;
  VkBindHeapInfoEXT binding = {.sType = VK_STRUCTURE_TYPE_BIND_HEAP_INFO_EXT};
};

class Heaps : public Layout {
 public:
  Heaps(Session& session, llvm::ArrayRef<Descriptor> descriptors,
        llvm::ArrayRef<uint8_t> push_constants)
      : session_(session), push_constants_(push_constants) {
    uint32_t next = 0;
    for (const Descriptor& it : descriptors) {
      if (it.resource->variable.heap) next = std::max(next, it.resource->element + 1);
    }
    const auto limits = session.Properties<VkPhysicalDeviceDescriptorHeapPropertiesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT);
    const size_t slots = next + descriptors.size();
    resources_ = Create(slots, std::max(limits.imageDescriptorSize, limits.bufferDescriptorSize),
                        limits.resourceHeapAlignment, limits.minResourceHeapReservedRange);
    samplers_ = Create(slots, limits.samplerDescriptorSize, limits.samplerHeapAlignment,
                       limits.minSamplerHeapReservedRange);
    for (const Descriptor& it : descriptors) {
      if (!session.ok()) return;
      const bool is_bound = !it.resource->variable.heap;
      const uint32_t slot = is_bound ? next++ : it.resource->element;
      if (is_bound && it.resource->element == 0) Map(it, slot);
      if (it.type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) WriteSampler(it, slot);
      if (it.type != VK_DESCRIPTOR_TYPE_SAMPLER) WriteResource(it, slot);
    }
    mapping_.mappingCount = mappings_.size();
    mapping_.pMappings = mappings_.data();
    for_pipeline = &flags_;
    for_stages = &mapping_;
  }

  void Bind(VkPipelineBindPoint /*point*/) const override {
    WEFT_VK(session_, vkCmdBindResourceHeapEXT)(session_.commands, &resources_.binding);
    WEFT_VK(session_, vkCmdBindSamplerHeapEXT)(session_.commands, &samplers_.binding);
    const VkPushDataInfoEXT push = {.sType = VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT,
                                    .data = {push_constants_.data(), push_constants_.size()}};
    if (!push_constants_.empty()) WEFT_VK(session_, vkCmdPushDataEXT)(session_.commands, &push);
  }

 private:
  Heap Create(size_t slots, VkDeviceSize stride, VkDeviceSize alignment, VkDeviceSize reserved) {
    const VkDeviceSize size = slots * stride + reserved;
    const Buffer buffer = session_.CreateBuffer(std::vector<uint8_t>(size + alignment),
                                                VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT);
    const VkDeviceAddress start = llvm::alignTo(buffer.address, alignment);
    Heap heap = {stride, buffer.bytes + (start - buffer.address)};
    heap.binding.heapRange = {start, size};
    heap.binding.reservedRangeOffset = slots * stride;
    heap.binding.reservedRangeSize = reserved;
    return heap;
  }

  void Map(const Descriptor& it, uint32_t slot) {
    const auto sampler = static_cast<uint32_t>(samplers_.stride);
    const auto own =
        it.type == VK_DESCRIPTOR_TYPE_SAMPLER ? sampler : static_cast<uint32_t>(resources_.stride);
    mappings_.push_back(
        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT,
         .descriptorSet = it.resource->variable.set,
         .firstBinding = it.resource->variable.binding,
         .bindingCount = 1,
         .resourceMask = VK_SPIRV_RESOURCE_TYPE_ALL_EXT,
         .source = VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT,
         .sourceData = {.constantOffset = {slot * own, own, nullptr, slot * sampler, sampler}}});
  }

  void WriteSampler(const Descriptor& it, uint32_t slot) {
    const VkHostAddressRangeEXT place = samplers_.At(slot);
    session_.Check(
        WEFT_VK(session_, vkWriteSamplerDescriptorsEXT)(session_.device, 1, &it.sampler, &place),
        "vkWriteSamplerDescriptorsEXT");
  }

  void WriteResource(const Descriptor& it, uint32_t slot) {
    const VkDeviceAddressRangeEXT range =
        it.scene.handle ? VkDeviceAddressRangeEXT{it.scene.address, 0}
                        : VkDeviceAddressRangeEXT{it.buffer.address, it.buffer.size};
    const VkTexelBufferDescriptorInfoEXT texels = {
        .sType = VK_STRUCTURE_TYPE_TEXEL_BUFFER_DESCRIPTOR_INFO_EXT,
        .format = it.format,
        .addressRange = range};
    const VkImageDescriptorInfoEXT image = {.sType = VK_STRUCTURE_TYPE_IMAGE_DESCRIPTOR_INFO_EXT,
                                            .pView = &it.image.view_info,
                                            .layout = VK_IMAGE_LAYOUT_GENERAL};
    VkResourceDescriptorInfoEXT info = {.sType = VK_STRUCTURE_TYPE_RESOURCE_DESCRIPTOR_INFO_EXT,
                                        .type = it.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                    ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                                                    : it.type};
    if (it.image.handle) {
      info.data.pImage = &image;
    } else if (it.format != VK_FORMAT_UNDEFINED) {
      info.data.pTexelBuffer = &texels;
    } else {
      info.data.pAddressRange = &range;
    }
    const VkHostAddressRangeEXT place = resources_.At(slot);
    session_.Check(
        WEFT_VK(session_, vkWriteResourceDescriptorsEXT)(session_.device, 1, &info, &place),
        "vkWriteResourceDescriptorsEXT");
  }

  Session& session_;
  llvm::ArrayRef<uint8_t> push_constants_;
  Heap resources_;
  Heap samplers_;
  std::vector<VkDescriptorSetAndBindingMappingEXT> mappings_;
  VkShaderDescriptorSetAndBindingMappingInfoEXT mapping_ = {
      .sType = VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT};
  VkPipelineCreateFlags2CreateInfo flags_ = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO,
      .flags = VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT};
};

}  // namespace

std::unique_ptr<Layout> CreateHeaps(Session& session, llvm::ArrayRef<Descriptor> descriptors,
                                    llvm::ArrayRef<uint8_t> push_constants) {
  if (!session.Require(VK_EXT_DESCRIPTOR_HEAP_EXTENSION_NAME)) return nullptr;
  return std::make_unique<Heaps>(session, descriptors, push_constants);
}

}  // namespace weft::device
