// A Vulkan device with every feature that it offers turned on, one command buffer, and whatever was
// created on it. The first failure is kept and later steps do nothing, so a caller checks once,
// before it records commands.

#ifndef PIPELINE_EXECUTE_DEVICE_SESSION_H_
#define PIPELINE_EXECUTE_DEVICE_SESSION_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/device/device.h"

#define VK_NO_PROTOTYPES
#include "llvm/ADT/STLExtras.h"
#include "vulkan/vulkan_core.h"

// WEFT_VK(session, vkCmdDispatch)(commands, 1, 1, 1)
#define WEFT_VK(session, function) reinterpret_cast<PFN_##function>((session).Find(#function))
// WEFT_VK_CREATE(session, Sampler, info) calls vkCreateSampler, and vkDestroySampler at the end.
#define WEFT_VK_CREATE(session, Object, info) \
  (session).Create<Vk##Object>("vkCreate" #Object, "vkDestroy" #Object, info)

namespace weft::device {

// In memory that the host sees.
struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  uint8_t* bytes = nullptr;
  VkDeviceAddress address = 0;
  VkDeviceSize size = 0;
};

// In the general layout.
struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  VkImageViewCreateInfo view_info = {};
  VkBufferImageCopy whole = {};  // of the first level
};

class Session {
 public:
  explicit Session(const Settings& settings);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  bool ok() const { return failure_.empty(); }
  llvm::Error Status() const;
  void Fail(const llvm::Twine& message);
  bool Check(VkResult result, const char* function);

  bool Has(llvm::StringRef extension) const { return llvm::is_contained(extensions_, extension); }
  // Fails unless the device has this extension.
  bool Require(llvm::StringRef extension);

  template <typename Struct>
  Struct Properties(VkStructureType type) const {
    Struct wanted = {.sType = type};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &wanted};
    WEFT_VK(*this, vkGetPhysicalDeviceProperties2)(physical, &all);
    return wanted;
  }

  PFN_vkVoidFunction Find(const char* function) const { return find_(instance_, function); }

  template <typename Handle, typename Info>
  Handle Create(const char* create, const char* destroy, const Info& info) {
    using Function = VkResult(VKAPI_PTR*)(VkDevice, const Info*, const void*, Handle*);
    Handle handle = VK_NULL_HANDLE;
    if (ok() &&
        Check(reinterpret_cast<Function>(Find(create))(device, &info, nullptr, &handle), create)) {
      Own(destroy, handle);
    }
    return handle;
  }

  template <typename Handle>
  void Own(const char* destroy, Handle handle) {
    const auto function =
        reinterpret_cast<void(VKAPI_PTR*)(VkDevice, Handle, const void*)>(Find(destroy));
    cleanups_.emplace_back([this, function, handle] { function(device, handle, nullptr); });
  }

  Buffer CreateBuffer(llvm::ArrayRef<uint8_t> contents, VkBufferUsageFlags further_usage = 0);
  Image CreateImage(VkImageViewType type, VkFormat format, VkExtent3D extent, uint32_t layers,
                    VkImageUsageFlags usage, uint32_t levels = 1);
  VkShaderModule CreateShader(llvm::ArrayRef<uint32_t> words);

  // Makes all that the commands so far wrote visible to later ones, and to the host.
  void Synchronize();
  // Runs the commands and waits for them, up to the time limit.
  llvm::Error Submit();

  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties = {};
  VkDevice device = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;

 private:
  void CreateInstance();
  void ChooseDevice();
  void CreateDevice();
  void BeginCommands();
  VkDeviceMemory Allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);

  const Settings settings_;
  PFN_vkGetInstanceProcAddr find_ = nullptr;
  VkInstance instance_ = VK_NULL_HANDLE;
  std::vector<const char*> extensions_;
  uint32_t queue_family_ = 0;
  std::vector<std::function<void()>> cleanups_;
  std::string failure_;
};

}  // namespace weft::device

#endif  // PIPELINE_EXECUTE_DEVICE_SESSION_H_
