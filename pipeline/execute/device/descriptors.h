// The two ways in which a pipeline finds its resources: through descriptor sets, or through the
// heaps of VK_EXT_descriptor_heap.

#ifndef PIPELINE_EXECUTE_DEVICE_DESCRIPTORS_H_
#define PIPELINE_EXECUTE_DEVICE_DESCRIPTORS_H_

#include <cstdint>
#include <memory>

#include "llvm/ADT/ArrayRef.h"
#include "pipeline/execute/device/session.h"
#include "pipeline/execute/sim/resource.h"

namespace weft::device {

struct AccelerationStructure {
  VkAccelerationStructureKHR handle = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;
};

// Its type says which of the other fields count.
struct Descriptor {
  Resource* resource;
  VkDescriptorType type;
  Buffer buffer;  // for an image, its texels on their way
  VkFormat format = VK_FORMAT_UNDEFINED;
  Image image;
  VkSamplerCreateInfo sampler = {};
  AccelerationStructure scene;
};

class Layout {
 public:
  Layout() = default;
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;
  virtual ~Layout() = default;

  virtual void Bind(VkPipelineBindPoint point) const = 0;

  VkPipelineLayout handle = VK_NULL_HANDLE;
  const void* for_pipeline = nullptr;  // to end the chain of a pipeline's create info with
  const void* for_stages = nullptr;    // and that of each of its stages
};

// The descriptors are in the order of their sets, bindings and elements. Both arguments must
// outlive the result.
std::unique_ptr<Layout> CreateSets(Session& session, llvm::ArrayRef<Descriptor> descriptors,
                                   llvm::ArrayRef<uint8_t> push_constants);
std::unique_ptr<Layout> CreateHeaps(Session& session, llvm::ArrayRef<Descriptor> descriptors,
                                    llvm::ArrayRef<uint8_t> push_constants);

}  // namespace weft::device

#endif  // PIPELINE_EXECUTE_DEVICE_DESCRIPTORS_H_
