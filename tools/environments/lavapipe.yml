# The CPU Vulkan driver that tests run shaders on. It needs a newer LLVM than ours, hence an
# environment of its own.
channels:
  - conda-forge
dependencies:
  - glslang=16.6.0
  - mesa-lavapipe=26.2.3
  - vulkan-validation-layers=1.4.341.0
