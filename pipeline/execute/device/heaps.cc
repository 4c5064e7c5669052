// Descriptors in the two heaps of VK_EXT_descriptor_heap. A pipeline that uses them has no sets, so
// the resources with bindings follow those that the shader indexes, and are mapped there.
//
//   | ResourceDescriptorHeap[0] [1] ... | binding 0 | binding 1 [0] [1] ... | the driver's own |

#include <algorithm>
#include <vector>

#include "llvm/Support/MathExtras.h"
#include "pipeline/execute/device/descriptors.h"

namespace weft::device {
namespace {

struct Heap {
  VkHostAddressRangeEXT At(uint32_t slot) const { return {bytes + slot * stride, stride}; }

  uint32_t next = 0;  // the first slot that is free
  VkDeviceSize stride = 0;
  uint8_t* bytes = nullptr;
  VkBindHeapInfoEXT binding = {.sType = VK_STRUCTURE_TYPE_BIND_HEAP_INFO_EXT};
};

class Heaps : public Layout {
 public:
  Heaps(Session& session, llvm::ArrayRef<Descriptor> descriptors,
        llvm::ArrayRef<uint8_t> push_constants)
      : session_(session), push_constants_(push_constants) {
    for (const Descriptor& it : descriptors) {
      Heap& heap = it.type == VK_DESCRIPTOR_TYPE_SAMPLER ? samplers_ : resources_;
      if (it.resource->variable.heap) heap.next = std::max(heap.next, it.resource->element + 1);
    }
    const auto limits = session.Properties<VkPhysicalDeviceDescriptorHeapPropertiesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT);
    resources_.stride = std::max(limits.imageDescriptorSize, limits.bufferDescriptorSize);
    samplers_.stride = limits.samplerDescriptorSize;
    Allocate(resources_, descriptors.size(), limits.resourceHeapAlignment,
             limits.minResourceHeapReservedRange, limits.maxResourceHeapSize);
    Allocate(samplers_, descriptors.size(), limits.samplerHeapAlignment,
             limits.minSamplerHeapReservedRange, limits.maxSamplerHeapSize);
    for (const Descriptor& it : descriptors) {
      if (!session.ok()) return;
      const bool is_bound = !it.resource->variable.heap;
      if (is_bound && it.resource->element == 0) Map(it);
      const auto slot = [&](Heap& heap) { return is_bound ? heap.next++ : it.resource->element; };
      if (it.type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) WriteSampler(it, slot(samplers_));
      if (it.type != VK_DESCRIPTOR_TYPE_SAMPLER) WriteResource(it, slot(resources_));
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
  // With room for `more` descriptors after the slots that are taken.
  void Allocate(Heap& heap, size_t more, VkDeviceSize alignment, VkDeviceSize reserved,
                VkDeviceSize limit) {
    const VkDeviceSize own = (heap.next + more) * heap.stride;
    if (own + reserved > limit) return session_.Fail("a heap is larger than the device allows");
    const Buffer buffer = session_.CreateBuffer(std::vector<uint8_t>(own + reserved + alignment),
                                                VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT);
    const VkDeviceAddress start = llvm::alignTo(buffer.address, alignment);
    heap.bytes = buffer.bytes + (start - buffer.address);
    heap.binding.heapRange = {start, own + reserved};
    heap.binding.reservedRangeOffset = own;
    heap.binding.reservedRangeSize = reserved;
  }

  // To the next free slots. A combined image sampler has one in each heap.
  void Map(const Descriptor& it) {
    const Heap& own = it.type == VK_DESCRIPTOR_TYPE_SAMPLER ? samplers_ : resources_;
    const auto stride = static_cast<uint32_t>(own.stride);
    const auto sampler_stride = static_cast<uint32_t>(samplers_.stride);
    mappings_.push_back(
        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT,
         .descriptorSet = it.resource->variable.set,
         .firstBinding = it.resource->variable.binding,
         .bindingCount = 1,
         .resourceMask = VK_SPIRV_RESOURCE_TYPE_ALL_EXT,
         .source = VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT,
         .sourceData = {.constantOffset = {own.next * stride, stride, nullptr,
                                           samplers_.next * sampler_stride, sampler_stride}}});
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
