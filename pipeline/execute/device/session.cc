#include "pipeline/execute/device/session.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"

namespace weft::device {
namespace {

#if defined(_WIN32)
constexpr char kLoader[] = "vulkan-1.dll";
#elif defined(__APPLE__)
constexpr char kLoader[] = "libvulkan.1.dylib";
#else
constexpr char kLoader[] = "libvulkan.so.1";
#endif

constexpr char kUseSimulator[] = "; `weft sim` takes the same arguments and needs no device";

struct Feature {
  char extension[48];
  VkStructureType type;  // 0 for an extension without features
};

constexpr Feature kFeatures[] = {
    {"VK_EXT_descriptor_heap", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT},
    {"VK_EXT_fragment_shader_interlock",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT},
    {"VK_EXT_mesh_shader", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT},
    {"VK_EXT_ray_tracing_invocation_reorder",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_INVOCATION_REORDER_FEATURES_EXT},
    {"VK_EXT_shader_atomic_float",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
    {"VK_EXT_shader_atomic_float2",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT},
    {"VK_EXT_shader_image_atomic_int64",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT},
    {"VK_EXT_shader_long_vector",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_LONG_VECTOR_FEATURES_EXT},
    {"VK_EXT_shader_stencil_export", {}},
    {"VK_EXT_shader_viewport_index_layer", {}},
    {"VK_GOOGLE_hlsl_functionality1", {}},
    {"VK_GOOGLE_user_type", {}},
    {"VK_KHR_acceleration_structure",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR},
    {"VK_KHR_compute_shader_derivatives",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR},
    {"VK_KHR_deferred_host_operations", {}},
    {"VK_KHR_fragment_shader_barycentric",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR},
    {"VK_KHR_maintenance5", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES},
    {"VK_KHR_ray_query", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR},
    {"VK_KHR_ray_tracing_pipeline",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR},
    {"VK_KHR_ray_tracing_position_fetch",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_POSITION_FETCH_FEATURES_KHR},
    {"VK_KHR_shader_clock", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR},
    {"VK_KHR_shader_expect_assume",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_EXPECT_ASSUME_FEATURES_KHR},
    {"VK_KHR_shader_maximal_reconvergence",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR},
    {"VK_KHR_shader_quad_control",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_QUAD_CONTROL_FEATURES_KHR},
    {"VK_KHR_shader_untyped_pointers",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_UNTYPED_POINTERS_FEATURES_KHR},
    {"VK_NV_ray_tracing_invocation_reorder",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_INVOCATION_REORDER_FEATURES_NV},
    {"VK_NV_shader_subgroup_partitioned", {}},
};

// Any struct of features is a header and some flags.
struct FeatureStruct {
  VkStructureType type;
  void* next;
  VkBool32 flags[64];
};

// Vulkan's two calls: one for the count, and one for the items.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> Enumerate(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

VKAPI_ATTR VkBool32 VKAPI_CALL OnValidationError(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                 VkDebugUtilsMessageTypeFlagsEXT,
                                                 const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                 void* session) {
  static_cast<Session*>(session)->Fail(llvm::Twine("the validation layer says: ") + data->pMessage);
  return VK_FALSE;
}

}  // namespace

Session::Session(const Settings& settings) : settings_(settings) {
  for (const auto step : {&Session::CreateInstance, &Session::ChooseDevice, &Session::CreateDevice,
                          &Session::BeginCommands}) {
    if (ok()) (this->*step)();
  }
}

Session::~Session() {
  for (const auto& cleanup : llvm::reverse(cleanups_)) cleanup();
}

llvm::Error Session::Status() const {
  return ok() ? llvm::Error::success() : llvm::createStringError(failure_);
}

void Session::Fail(const llvm::Twine& message) {
  if (ok()) failure_ = message.str();
}

bool Session::Check(VkResult result, const char* function) {
  if (result < 0)
    Fail(llvm::Twine(function) + " failed with VkResult " + llvm::Twine(static_cast<int>(result)));
  return result >= 0;
}

bool Session::Require(llvm::StringRef extension) {
  if (!Has(extension)) Fail(llvm::Twine(properties.deviceName) + " lacks " + extension);
  return ok();
}

void Session::CreateInstance() {
  auto loader = llvm::sys::DynamicLibrary::getPermanentLibrary(kLoader);
  find_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      loader.getAddressOfSymbol("vkGetInstanceProcAddr"));
  if (!find_)
    return Fail(llvm::Twine("there is no Vulkan loader (") + kLoader + ")" + kUseSimulator);

  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .pApplicationName = "weft",
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application,
                                     .enabledLayerCount = settings_.validate,
                                     .ppEnabledLayerNames = &layer,
                                     .enabledExtensionCount = settings_.validate,
                                     .ppEnabledExtensionNames = &extension};
  const VkResult result = WEFT_VK(*this, vkCreateInstance)(&info, nullptr, &instance_);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) return Fail(llvm::Twine(layer) + " is not installed");
  if (result != VK_SUCCESS) return Fail(llvm::Twine("there is no Vulkan device") + kUseSimulator);
  cleanups_.emplace_back([this] { WEFT_VK(*this, vkDestroyInstance)(instance_, nullptr); });
  if (!settings_.validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT listener = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = OnValidationError,
      .pUserData = this};
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  Check(WEFT_VK(*this, vkCreateDebugUtilsMessengerEXT)(instance_, &listener, nullptr, &messenger),
        "vkCreateDebugUtilsMessengerEXT");
  cleanups_.emplace_back([this, messenger] {
    WEFT_VK(*this, vkDestroyDebugUtilsMessengerEXT)(instance_, messenger, nullptr);
  });
}

void Session::ChooseDevice() {
  const auto rank = [](const VkPhysicalDeviceProperties& it) {
    return it.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
               ? 2
               : it.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
  };
  std::vector<std::string> names;
  for (VkPhysicalDevice candidate :
       Enumerate<VkPhysicalDevice>(WEFT_VK(*this, vkEnumeratePhysicalDevices), instance_)) {
    VkPhysicalDeviceProperties its = {};
    WEFT_VK(*this, vkGetPhysicalDeviceProperties)(candidate, &its);
    if (its.apiVersion < VK_API_VERSION_1_3) continue;
    if (!llvm::StringRef(names.emplace_back(its.deviceName)).contains_insensitive(settings_.device))
      continue;
    if (physical && rank(its) <= rank(properties)) continue;
    physical = candidate;
    properties = its;
  }
  if (names.empty()) return Fail(llvm::Twine("there is no Vulkan 1.3 device") + kUseSimulator);
  if (!physical)
    return Fail("no device is named '" + settings_.device + "'; there is " +
                llvm::join(names, ", "));

  // A family that draws also computes.
  const auto families = Enumerate<VkQueueFamilyProperties>(
      WEFT_VK(*this, vkGetPhysicalDeviceQueueFamilyProperties), physical);
  for (const VkQueueFlags wanted : {VkQueueFlags{VK_QUEUE_COMPUTE_BIT},
                                    VkQueueFlags{VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT}}) {
    const auto family =
        llvm::find_if(families, [&](const auto& it) { return (it.queueFlags & wanted) == wanted; });
    if (family != families.end()) queue_family_ = family - families.begin();
  }
}

void Session::CreateDevice() {
  VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::deque<FeatureStruct> chain;
  const auto link = [&](VkStructureType type) {
    features.pNext = &chain.emplace_back(FeatureStruct{type, features.pNext, {}});
  };
  link(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  link(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  link(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);

  const auto offered = Enumerate<VkExtensionProperties>(
      WEFT_VK(*this, vkEnumerateDeviceExtensionProperties), physical, nullptr);
  for (const Feature& feature : kFeatures) {
    if (llvm::none_of(offered, [&](const auto& it) {
          return std::string_view(it.extensionName) == feature.extension;
        }))
      continue;
    extensions_.push_back(feature.extension);
    if (feature.type != 0) link(feature.type);
  }
  WEFT_VK(*this, vkGetPhysicalDeviceFeatures2)(physical, &features);
  for (FeatureStruct& it : chain) {
    // The fourth of these needs an extension that stays off.
    if (it.type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT)
      it.flags[3] = VK_FALSE;
  }

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = queue_family_,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &features,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<uint32_t>(extensions_.size()),
      .ppEnabledExtensionNames = extensions_.data()};
  if (!Check(WEFT_VK(*this, vkCreateDevice)(physical, &info, nullptr, &device), "vkCreateDevice"))
    return;
  cleanups_.emplace_back([this] { WEFT_VK(*this, vkDestroyDevice)(device, nullptr); });
}

void Session::BeginCommands() {
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_};
  const VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = WEFT_VK_CREATE(*this, CommandPool, pool),
                                            .commandBufferCount = 1};
  if (!ok() || !Check(WEFT_VK(*this, vkAllocateCommandBuffers)(device, &info, &commands),
                      "vkAllocateCommandBuffers"))
    return;
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  Check(WEFT_VK(*this, vkBeginCommandBuffer)(commands, &begin), "vkBeginCommandBuffer");
}

VkDeviceMemory Session::Allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties memory = {};
  WEFT_VK(*this, vkGetPhysicalDeviceMemoryProperties)(physical, &memory);
  const VkMemoryAllocateFlagsInfo addressed = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  // The host reads a GPU's own memory slowly, but from any other a time would be that of the bus.
  const VkMemoryPropertyFlags preferred =
      settings_.milliseconds != nullptr ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : 0;
  for (const VkMemoryPropertyFlags wanted : {flags | preferred, flags}) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0 ||
          (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
        continue;
      const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         .pNext = &addressed,
                                         .allocationSize = needs.size,
                                         .memoryTypeIndex = type};
      VkDeviceMemory handle = VK_NULL_HANDLE;
      if (WEFT_VK(*this, vkAllocateMemory)(device, &info, nullptr, &handle) != VK_SUCCESS) continue;
      Own("vkFreeMemory", handle);
      return handle;
    }
  }
  Fail("the device has no suitable memory left");
  return VK_NULL_HANDLE;
}

Buffer Session::CreateBuffer(llvm::ArrayRef<uint8_t> contents, VkBufferUsageFlags further_usage) {
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = std::max<size_t>(contents.size(), 4),
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
               further_usage};
  VkBuffer handle = WEFT_VK_CREATE(*this, Buffer, info);
  if (!ok()) return {};
  VkMemoryRequirements needs = {};
  WEFT_VK(*this, vkGetBufferMemoryRequirements)(device, handle, &needs);
  VkDeviceMemory memory =
      Allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void* bytes = nullptr;
  if (!ok() ||
      !Check(WEFT_VK(*this, vkBindBufferMemory)(device, handle, memory, 0), "vkBindBufferMemory") ||
      !Check(WEFT_VK(*this, vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, &bytes),
             "vkMapMemory")) {
    return {};
  }
  llvm::copy(contents, static_cast<uint8_t*>(bytes));
  const VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = handle};
  return {handle, static_cast<uint8_t*>(bytes),
          WEFT_VK(*this, vkGetBufferDeviceAddress)(device, &address), info.size};
}

Image Session::CreateImage(VkImageViewType type, VkFormat format, VkExtent3D extent,
                           uint32_t layers, VkImageUsageFlags usage, uint32_t levels) {
  const bool is_line = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
  const bool is_cube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  const VkImageCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = is_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = is_line                         ? VK_IMAGE_TYPE_1D
                   : type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D
                                                   : VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = extent,
      .mipLevels = levels,
      .arrayLayers = layers,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  Image image = {.handle = WEFT_VK_CREATE(*this, Image, info)};
  if (!ok()) return {};
  VkMemoryRequirements needs = {};
  WEFT_VK(*this, vkGetImageMemoryRequirements)(device, image.handle, &needs);
  VkDeviceMemory memory = Allocate(needs, 0);
  if (!ok() || !Check(WEFT_VK(*this, vkBindImageMemory)(device, image.handle, memory, 0),
                      "vkBindImageMemory"))
    return {};

  const VkImageAspectFlags aspect =
      format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageSubresourceRange range = {aspect, 0, levels, 0, layers};
  image.view_info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                     .image = image.handle,
                     .viewType = type,
                     .format = format,
                     .subresourceRange = range};
  image.view = WEFT_VK_CREATE(*this, ImageView, image.view_info);
  image.whole = {.imageSubresource = {aspect, 0, 0, layers}, .imageExtent = extent};
  const VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .image = image.handle,
      .subresourceRange = range};
  WEFT_VK(*this, vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0,
                                       nullptr, 1, &barrier);
  return image;
}

VkShaderModule Session::CreateShader(llvm::ArrayRef<uint32_t> words) {
  const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = words.size() * sizeof(uint32_t),
                                         .pCode = words.data()};
  return WEFT_VK_CREATE(*this, ShaderModule, info);
}

void Session::Synchronize() {
  const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                    VK_ACCESS_MEMORY_WRITE_BIT |
                                                    VK_ACCESS_HOST_READ_BIT};
  WEFT_VK(*this, vkCmdPipelineBarrier)(
      commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr,
      0, nullptr);
}

llvm::Error Session::Submit() {
  if (!ok()) return Status();
  Synchronize();
  Check(WEFT_VK(*this, vkEndCommandBuffer)(commands), "vkEndCommandBuffer");
  VkFence fence =
      WEFT_VK_CREATE(*this, Fence, VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  VkQueue queue = VK_NULL_HANDLE;
  WEFT_VK(*this, vkGetDeviceQueue)(device, queue_family_, 0, &queue);
  const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .commandBufferCount = 1,
                             .pCommandBuffers = &commands};
  const auto nanoseconds = static_cast<uint64_t>(std::clamp(settings_.timeout, 0.0, 1e9) * 1e9);
  for (unsigned i = 0; i < settings_.dispatches && ok(); ++i) {
    Check(WEFT_VK(*this, vkResetFences)(device, 1, &fence), "vkResetFences");
    const auto start = std::chrono::steady_clock::now();
    if (!Check(WEFT_VK(*this, vkQueueSubmit)(queue, 1, &info, fence), "vkQueueSubmit")) break;
    const VkResult result =
        WEFT_VK(*this, vkWaitForFences)(device, 1, &fence, VK_TRUE, nanoseconds);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (settings_.milliseconds != nullptr) settings_.milliseconds->push_back(time.count());
    if (result == VK_TIMEOUT) {
      // Vulkan cannot stop a shader, and destroying what it uses would wait for it.
      cleanups_.clear();
      Fail("the shader still runs after " + llvm::Twine(nanoseconds / 1000000) +
           " ms; --timeout sets the limit");
    }
    Check(result, "vkWaitForFences");
  }
  return Status();
}

}  // namespace weft::device
