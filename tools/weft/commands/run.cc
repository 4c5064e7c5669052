// `weft run`: runs a compute or pixel shader on a Vulkan device.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/FormatVariadic.h"
#include "pipeline/execute/device/device.h"
#include "pipeline/execute/opencl_device/opencl_device.h"
#include "pipeline/system/process.h"
#include "tools/weft/command.h"
#include "tools/weft/job_command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft run [FLAGS] FILE

Runs a compute or pixel shader on a Vulkan device, or a kernel on an OpenCL device. FILE is SPIR-V,
binary or assembly, or "-"; or HLSL or LLVM IR with the flags of a compilation. `weft sim` takes the
same, without a device.

  --set NAME=VALUES      fill a buffer, image, constant or input: 1,2.5,0xFF,0*8,1..4; an image
                         with FILE.png; a sampler with words such as linear,wrap
  --expect NAME=VALUES   check its first values, or FILE.png; without any, the results are printed
  --save NAME=FILE.png   write an image or a render target
  --tolerance=T          for floats, relative; 1e-5 by default
  --groups=X,Y,Z         how many workgroups
  --pixels=WxH           draw a rectangle with a pixel shader
  --pixel=X,Y            draw only this pixel of it
  --wave=N               lanes in a wave, where the device has a choice
  --function=NAME        the entry point, where there are several
  --device=NAME          a part of the device's name; by default a GPU if there is one
  --timeout=SECONDS      give up after this long; 10 by default
  --time=N               dispatch N times on the same buffers, and print the shortest time
  --layers               run under Khronos's validation layer

Example:
  weft run -T cs_6_0 blur.hlsl --groups=2,2 --set Source=16x16:0.5*1024 --set Radius=3
)";

// Lavapipe's waves are as wide as its vectors, which only its environment sets.
void AskLavapipeForWave(uint32_t wave) {
  if (wave != 4 && wave != 8 && wave != 16) return;
  system::SetEnvironment("LP_NATIVE_VECTOR_WIDTH", std::to_string(32 * wave));
}

llvm::Error RunKernel(Job& job, const device::Settings& settings) {
  if (job.wave != 0 || settings.validate || settings.milliseconds != nullptr) {
    return llvm::createStringError("--wave, --layers and --time are not for an OpenCL device");
  }
  return opencl_device::Run(job, settings.device, settings.timeout);
}

ExitStatus Dispatch(Arguments& arguments) {
  device::Settings settings = {.device = arguments.TakeValue("--device").value_or(""),
                               .validate = arguments.TakeSwitch("--layers")};
  if (llvm::Error error = TakeNumber(arguments, "--timeout", settings.timeout)) {
    return Fail(ExitStatus::kBadUsage, std::move(error));
  }
  double timed = 0;
  if (llvm::Error error = TakeNumber(arguments, "--time", timed)) {
    return Fail(ExitStatus::kBadUsage, std::move(error));
  }
  std::vector<double> times;
  if (timed >= 1) {
    settings.dispatches = static_cast<unsigned>(std::min(timed, 1e6));
    settings.milliseconds = &times;
  }
  llvm::Expected<JobFlags> flags = TakeJobFlags(arguments);
  if (!flags) return Fail(ExitStatus::kBadUsage, flags.takeError());
  if (flags->waves.size() > 1) {
    return Fail(ExitStatus::kBadUsage, "a device runs one wave size; `weft sim` compares several");
  }
  return RunJobCommand("run", arguments, *flags, [&](Job& job, Unit& unit, llvm::raw_ostream&) {
    AskLavapipeForWave(job.wave);
    if (llvm::Error error =
            job.IsKernel() ? RunKernel(job, settings) : device::Run(job, settings)) {
      unit.Error(Location{}, llvm::toString(std::move(error)));
    } else if (!times.empty()) {
      llvm::errs() << llvm::formatv("{0:F3} ms\n", std::ranges::min(times));
    }
  });
}

}  // namespace

const Command& Run() {
  static constexpr Command kCommand = {
      .name = "run",
      .summary = "Run a shader on a Vulkan device, or a kernel on an OpenCL device",
      .help = kHelp,
      .run = Dispatch};
  return kCommand;
}

}  // namespace weft::commands
