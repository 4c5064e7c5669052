#include "pipeline/execute/opencl_device/opencl_device.h"

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "pipeline/execute/opencl_device/api.h"
#include "pipeline/spirv/binary.h"

namespace weft::opencl_device {
namespace {

using namespace api;  // NOLINT(google-build-using-namespace): as OpenCL's own header would have it
using spirv::OperandAt;
using spv::Op;

#if defined(_WIN32)
constexpr char kLoader[] = "OpenCL.dll";
#else
constexpr char kLoader[] = "libOpenCL.so.1";
#endif

constexpr char kUseSimulator[] = "; `weft sim` runs a kernel without one";

// After the first failure every call does nothing, so the steps need no checks of their own.
class Session {
 public:
  explicit Session(Job& job)
      : job_(job),
        definitions_(job.module),
        loader_(llvm::sys::DynamicLibrary::getPermanentLibrary(kLoader)) {
    if (!loader_.isValid())
      Fail(llvm::Twine("there is no OpenCL loader (") + kLoader + ")" + kUseSimulator);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    for (const auto& [release, handle] : llvm::reverse(owned_)) release(handle);
  }

  llvm::Error Run(llvm::StringRef device, double timeout) {
    ChooseDevice(device);
    Build();
    std::vector<Handle> arguments;
    for (const auto [index, resource] : llvm::enumerate(job_.resources)) {
      arguments.push_back(Pass(index, resource));
    }
    Dispatch(timeout);
    for (const auto [argument, resource] : llvm::zip(arguments, job_.resources)) {
      if (resource.variable.writable) ReadBack(argument, resource);
    }
    return failure_ ? llvm::createStringError(*failure_) : llvm::Error::success();
  }

 private:
  void Fail(const llvm::Twine& message) {
    if (!failure_) failure_ = message.str();
  }

  template <typename Signature>
  Signature* Find(Function<Signature> function) {
    void* address = failure_ ? nullptr : loader_.getAddressOfSymbol(function.name);
    if (address == nullptr) Fail(llvm::Twine("the OpenCL loader has no ") + function.name);
    return reinterpret_cast<Signature*>(address);
  }

  template <typename Signature, typename... Arguments>
  bool Try(Function<Signature> function, Arguments... arguments) {
    Signature* call = Find(function);
    status_ = call != nullptr ? call(arguments...) : -1;
    return status_ == 0;
  }

  template <typename Signature, typename... Arguments>
  void Call(Function<Signature> function, Arguments... arguments) {
    if (!Try(function, arguments...)) FailIn(function.name);
  }

  template <typename Signature, typename... Arguments>
  Handle Create(Function<Signature> function, Function<Status(Handle)> release,
                Arguments... arguments) {
    auto* free = Find(release);
    Signature* create = Find(function);
    Handle handle = create != nullptr ? create(arguments..., &status_) : nullptr;
    if (handle == nullptr) {
      FailIn(function.name);
    } else {
      owned_.emplace_back(free, handle);
    }
    return handle;
  }

  void FailIn(const char* function) {
    Fail(llvm::Twine(function) + " failed with OpenCL's error " + llvm::Twine(status_));
  }

  // Empty if there is no such information.
  template <typename Signature, typename... Arguments>
  std::string Text(Function<Signature> function, Arguments... arguments) {
    size_t size = 0;
    if (!Try(function, arguments..., size_t{0}, nullptr, &size)) return "";
    std::string text(size, '\0');
    Try(function, arguments..., size, text.data(), nullptr);
    return llvm::StringRef(text).rtrim('\0').trim().str();
  }

  template <typename Signature, typename... Arguments>
  std::vector<Handle> List(Function<Signature> function, Arguments... arguments) {
    uint32_t count = 0;
    if (!Try(function, arguments..., 0U, nullptr, &count)) return {};
    std::vector<Handle> handles(count);
    Call(function, arguments..., count, handles.data(), nullptr);
    return handles;
  }

  void ChooseDevice(llvm::StringRef wanted) {
    const auto addressing =
        OperandAt<spv::AddressingModel>(job_.module[spirv::Section::kMemoryModel][0], 0);
    const uint32_t bits = addressing == spv::AddressingModel::Physical32 ? 32 : 64;
    for (const uint64_t type : {kDeviceTypeGpu, kDeviceTypeAll}) {
      for (Handle platform : List(clGetPlatformIDs)) {
        for (Handle device : List(clGetDeviceIDs, platform, type)) {
          uint32_t its_bits = 0;
          Call(clGetDeviceInfo, device, kDeviceAddressBits, sizeof its_bits, &its_bits, nullptr);
          if (its_bits == bits && !Text(clGetDeviceInfo, device, kDeviceIlVersion).empty() &&
              llvm::StringRef(Text(clGetDeviceInfo, device, kDeviceName))
                  .contains_insensitive(wanted)) {
            device_ = device;
            return;
          }
        }
      }
    }
    Fail("there is no OpenCL device" + (wanted.empty() ? "" : " named '" + wanted.str() + "'") +
         " that takes SPIR-V with addresses of " + llvm::Twine(bits) + " bits" + kUseSimulator);
  }

  void Build() {
    context_ = Create(clCreateContext, clReleaseContext, nullptr, 1U, &device_, nullptr, nullptr);
    queue_ = Create(clCreateCommandQueueWithProperties, clReleaseCommandQueue, context_, device_,
                    nullptr);
    const auto words = spirv::Encode(job_.module);
    Handle program = Create(clCreateProgramWithIL, clReleaseProgram, context_, words.data(),
                            words.size() * sizeof(uint32_t));
    if (!Try(clBuildProgram, program, 1U, &device_, "", nullptr, nullptr)) {
      Fail("the device cannot build the module: " +
           Text(clGetProgramBuildInfo, program, device_, kProgramBuildLog));
    }
    kernel_ = Create(clCreateKernel, clReleaseKernel, program, job_.entry_point->name.c_str());
  }

  Handle CreateBuffer(const Resource& resource) {
    return Create(clCreateBuffer, clReleaseMemObject, context_,
                  kMemoryReadWrite | kMemoryCopyHostPointer, resource.bytes->size(),
                  resource.bytes->data());
  }

  Handle CreateImage(const Resource& resource) {
    const spirv::Type& scalar = *resource.Image()->element;
    const ImageFormat format = {resource.type->element->scalars == 1 ? kDepth : kRgba,
                                scalar.Is(Op::OpTypeFloat) ? kFloat
                                : scalar.is_signed         ? kSignedInt32
                                                           : kUnsignedInt32};
    const spirv::ImageTraits& traits = resource.Image()->image;
    const size_t dimensions = DimensionsOf(traits);
    const auto [width, height, depth] = resource.extent;
    ImageDescription description = {.width = width,
                                    .height = height,
                                    .depth = depth,
                                    .layers = dimensions == 1 ? height : depth};
    if (traits.dim == spv::Dim::Buffer) {
      description.type = kImage1dBuffer;
      description.buffer = CreateBuffer(resource);
      return Create(clCreateImage, clReleaseMemObject, context_, kMemoryReadWrite, &format,
                    &description, nullptr);
    }
    description.type = dimensions == 3   ? kImage3d
                       : dimensions == 2 ? (traits.arrayed ? kImage2dArray : kImage2d)
                                         : (traits.arrayed ? kImage1dArray : kImage1d);
    return Create(clCreateImage, clReleaseMemObject, context_,
                  kMemoryReadWrite | kMemoryCopyHostPointer, &format, &description,
                  resource.bytes->data());
  }

  Handle CreateSampler(const Sampler& sampler) {
    constexpr uint32_t kAddresses[] = {kRepeat, kMirroredRepeat, kClampToEdge, kClamp};
    return Create(clCreateSampler, clReleaseSampler, context_, uint32_t{sampler.normalized},
                  kAddresses[static_cast<size_t>(sampler.address)],
                  sampler.filter == Sampler::Filter::kLinear ? kLinear : kNearest);
  }

  // Gives the object that it has made for the argument, if any.
  Handle Pass(uint32_t index, const Resource& resource) {
    const spirv::Instruction& type = definitions_.TypeOf(resource.variable.id);
    const bool is_local = type.opcode == Op::OpTypePointer &&
                          OperandAt<spv::StorageClass>(type, 0) == spv::StorageClass::Workgroup;
    if (is_local || resource.variable.kind == spirv::VariableKind::kPushConstant) {
      Call(clSetKernelArg, kernel_, index, resource.bytes->size(),
           is_local ? nullptr : resource.bytes->data());
      return nullptr;
    }
    Handle object = resource.Image()                   ? CreateImage(resource)
                    : type.opcode == Op::OpTypeSampler ? CreateSampler(resource.sampler)
                                                       : CreateBuffer(resource);
    Call(clSetKernelArg, kernel_, index, sizeof object, &object);
    return object;
  }

  // As in the simulator, a kernel that states no size runs as one workgroup.
  void Dispatch(double timeout) {
    const auto& stated = job_.entry_point->workgroup_size;
    std::array<size_t, 3> global = {}, local = {};
    uint32_t dimensions = 1;
    for (uint32_t i = 0; i < global.size(); ++i) {
      local[i] = stated ? (*stated)[i] : job_.groups[i];
      global[i] = stated ? local[i] * job_.groups[i] : local[i];
      if (global[i] > 1) dimensions = i + 1;
    }
    Handle event = nullptr;
    Call(clEnqueueNDRangeKernel, queue_, kernel_, dimensions, nullptr, global.data(), local.data(),
         0U, nullptr, &event);
    if (auto* release = Find(clReleaseEvent)) owned_.emplace_back(release, event);
    Call(clFlush, queue_);

    const auto start = std::chrono::steady_clock::now();
    Status state = 1;  // counts down to 0, and is negative after an error
    while (state > 0 && !failure_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      Call(clGetEventInfo, event, kEventStatus, sizeof state, &state, nullptr);
      if (state > 0 &&
          std::chrono::steady_clock::now() - start > std::chrono::duration<double>(timeout)) {
        Fail("the kernel still runs; --timeout sets the limit");
        owned_.clear();  // to release them would wait for it
      }
    }
    if (state < 0) Fail("the kernel failed with OpenCL's error " + llvm::Twine(state));
  }

  void ReadBack(Handle object, const Resource& resource) {
    if (!resource.Image()) {
      return Call(clEnqueueReadBuffer, queue_, object, 1U, size_t{0}, resource.bytes->size(),
                  resource.bytes->data(), 0U, nullptr, nullptr);
    }
    const std::array<size_t, 3> origin = {}, region = {resource.extent[0], resource.extent[1],
                                                       resource.extent[2]};
    Call(clEnqueueReadImage, queue_, object, 1U, origin.data(), region.data(), size_t{0}, size_t{0},
         resource.bytes->data(), 0U, nullptr, nullptr);
  }

  Job& job_;
  const spirv::Definitions definitions_;
  llvm::sys::DynamicLibrary loader_;
  Handle device_ = nullptr, context_ = nullptr, queue_ = nullptr, kernel_ = nullptr;
  std::vector<std::pair<Status (*)(Handle), Handle>> owned_;
  Status status_ = 0;  // of the last call
  std::optional<std::string> failure_;
};

}  // namespace

llvm::Error Run(Job& job, llvm::StringRef device, double timeout) {
  if (!job.entry_point)
    return llvm::createStringError(llvm::Twine("a device runs only kernels") +
                                   "; `weft sim` runs any function");
  if (llvm::Error error = job.Specialize()) return error;
  const spirv::Definitions definitions(job.module);
  const auto is_no_argument = [&](const Resource& it) {
    return definitions[it.variable.id].opcode != Op::OpFunctionParameter;
  };
  for (const Resource& resource : llvm::make_filter_range(job.resources, is_no_argument)) {
    if (resource.is_set && definitions[resource.variable.id].opcode == Op::OpVariable) {
      return llvm::createStringError("on a device, only a kernel can set the variable " +
                                     resource.name);
    }
  }
  std::erase_if(job.resources, is_no_argument);
  return Session(job).Run(device, timeout);
}

}  // namespace weft::opencl_device
