// A job's resources on a device: the buffers and images, their descriptor sets and push constants.

#ifndef PIPELINE_EXECUTE_DEVICE_BINDINGS_H_
#define PIPELINE_EXECUTE_DEVICE_BINDINGS_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "pipeline/execute/device/session.h"
#include "pipeline/execute/sim/job.h"

namespace weft::device {

class Bindings {
 public:
  // Creates and fills them. Of resources that share a descriptor, the first that is set gets it.
  Bindings(Session& session, llvm::ArrayRef<Resource*> resources);

  void Bind(VkPipelineBindPoint point);
  // Submits the session's commands, and reads the resources back.
  llvm::Error Finish();

  VkPipelineLayout layout = VK_NULL_HANDLE;

 private:
  struct Descriptor {
    Resource* resource;
    VkDescriptorType type;
    Buffer buffer;
    Image image;
    VkBufferView texels = VK_NULL_HANDLE;
  };

  void Add(Resource& resource);
  void AddImage(Descriptor& descriptor, const spirv::Type& image);
  void CreateSets();
  void Write(const Descriptor& descriptor);

  Session& session_;
  std::vector<Descriptor> descriptors_;
  std::vector<VkDescriptorSet> sets_;
  std::vector<uint8_t> push_constants_;
};

// The format with these components, or VK_FORMAT_UNDEFINED unless they are 32 bits wide.
VkFormat FormatOf(const spirv::Type& scalar_or_vector);

}  // namespace weft::device

#endif  // PIPELINE_EXECUTE_DEVICE_BINDINGS_H_
