// A job's resources on a device: the buffers and images, their descriptors and the push constants.

#ifndef PIPELINE_EXECUTE_DEVICE_BINDINGS_H_
#define PIPELINE_EXECUTE_DEVICE_BINDINGS_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "pipeline/execute/device/descriptors.h"
#include "pipeline/execute/device/session.h"
#include "pipeline/execute/sim/job.h"

namespace weft::device {

class Bindings {
 public:
  // Creates and fills them. Of resources that share a descriptor, the first that is set gets it.
  // Every acceleration structure is `scene`.
  Bindings(Session& session, Job& job, AccelerationStructure scene = {});

  // These two need a session that has not failed.
  const Layout& layout() const { return *layout_; }
  void Bind(VkPipelineBindPoint point);
  // Submits the session's commands, and reads the resources back.
  llvm::Error Finish();

 private:
  void Add(Resource& resource, AccelerationStructure scene);
  void AddImage(Descriptor& descriptor, const spirv::Type& image);

  Session& session_;
  std::vector<Descriptor> descriptors_;
  std::vector<uint8_t> push_constants_;
  std::unique_ptr<Layout> layout_;
};

// The format with these components, or VK_FORMAT_UNDEFINED unless they are 32 bits wide.
VkFormat FormatOf(const spirv::Type& scalar_or_vector);

}  // namespace weft::device

#endif  // PIPELINE_EXECUTE_DEVICE_BINDINGS_H_
