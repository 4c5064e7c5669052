#include "pipeline/execute/device/bindings.h"

#include <algorithm>
#include <map>
#include <utility>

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

VkSamplerCreateInfo Describe(const Sampler& sampler) {
  const auto address = static_cast<VkSamplerAddressMode>(sampler.address);
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = static_cast<VkFilter>(sampler.filter),
          .minFilter = static_cast<VkFilter>(sampler.filter),
          .mipmapMode = static_cast<VkSamplerMipmapMode>(sampler.mip_filter),
          .addressModeU = address,
          .addressModeV = address,
          .addressModeW = address,
          .compareEnable = sampler.comparison.has_value(),
          .compareOp = static_cast<VkCompareOp>(
              sampler.comparison.value_or(Sampler::Comparison::kLessEqual)),
          .maxLod = VK_LOD_CLAMP_NONE};
}

}  // namespace

// Each count of components has three formats in a row: unsigned, signed and float.
VkFormat FormatOf(const spirv::Type& type) {
  const spirv::Type& scalar = type.element ? *type.element : type;
  if (scalar.width != 32 || type.scalars > 4) return VK_FORMAT_UNDEFINED;
  const int kind = scalar.Is(spv::Op::OpTypeFloat) ? 2 : scalar.is_signed;
  return static_cast<VkFormat>(VK_FORMAT_R32_UINT + 3 * (type.scalars - 1) + kind);
}

Bindings::Bindings(Session& session, Job& job, AccelerationStructure scene) : session_(session) {
  std::map<Resource::Slot, Resource*> slots;
  for (Resource* resource : llvm::make_pointer_range(job.resources)) {
    const spirv::Variable& variable = resource->variable;
    if (variable.kind == VariableKind::kPushConstant &&
        (push_constants_.empty() || resource->is_set)) {
      push_constants_ = *resource->bytes;
      push_constants_.resize(llvm::alignTo(push_constants_.size(), 4));
    }
    if (!variable.IsDescriptor()) continue;
    Resource*& holder = slots[resource->slot()];
    if (holder && holder->variable.kind != variable.kind && !variable.heap) {
      session.Fail(holder->name == resource->name
                       ? variable.name +
                             " holds several kinds of resource, for which a device needs "
                             "-fspv-use-descriptor-heap"
                       : holder->name + " and " + resource->name +
                             " share a binding but differ in kind");
    }
    if (!holder ||
        std::pair(resource->is_set, resource->taken) > std::pair(holder->is_set, holder->taken))
      holder = resource;
  }
  for (const auto& [slot, resource] : slots) {
    if (session.ok()) Add(*resource, scene);
  }
  if (push_constants_.size() > session.properties.limits.maxPushConstantsSize) {
    session.Fail("the push constants are larger than the device allows");
  }
  const bool has_heaps =
      llvm::is_contained(job.reflection.capabilities, spv::Capability::DescriptorHeapEXT);
  if (session.ok())
    layout_ = (has_heaps ? CreateHeaps : CreateSets)(session, descriptors_, push_constants_);
}

void Bindings::Add(Resource& resource, AccelerationStructure scene) {
  const spirv::Variable& variable = resource.variable;
  if (variable.kind == VariableKind::kAccelerationStructure && scene.handle) {
    descriptors_.push_back({.resource = &resource,
                            .type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
                            .scene = scene});
    return;
  }
  if (variable.kind > VariableKind::kStorageBuffer) {
    return session_.Fail(resource.name + " is of a kind that cannot be given values");
  }
  Descriptor& descriptor =
      descriptors_.emplace_back(Descriptor{.resource = &resource,
                                           .type = static_cast<VkDescriptorType>(variable.kind),
                                           .sampler = Describe(resource.sampler)});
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
  descriptor.format = format;
  if (image.dim == spv::Dim::Buffer) return;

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

void Bindings::Bind(VkPipelineBindPoint point) {
  session_.Synchronize();
  layout_->Bind(point);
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
  for (const Descriptor& it : descriptors_) {
    std::vector<uint8_t>& bytes = *it.resource->bytes;
    if (it.buffer.handle) std::copy_n(it.buffer.bytes, bytes.size(), bytes.begin());
  }
  return llvm::Error::success();
}

}  // namespace weft::device
