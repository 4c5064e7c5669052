# An OpenCL driver for the processor that takes SPIR-V. Only testdata/opencl/programs/device.lit
# uses it, and only when asked to.
channels:
  - conda-forge
dependencies:
  - pocl-cpu=7.1
