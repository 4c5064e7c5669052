# Everything that building and testing weft needs. tools/bazel creates it on first use.
channels:
  - conda-forge
dependencies:
  - bazel=7.7.1
  - clangdev=22.1.0
  - gtest=1.18.0
  - libabseil=20260107.1
  - libpng=1.6.59
  - libstdcxx-devel_linux-64=16.2.0
  - libvulkan-headers=1.4.341.0
  - libvulkan-loader=1.4.341.0
  - lld=22.1.0
  - llvmdev=22.1.0
  - lua=5.4.8
  - openjdk=25.0.2
  - python=3.15.1
  - spirv-headers=1.4.350.0
  - spirv-tools=2026.2
  - sysroot_linux-64=2.34
  - zlib=1.3.2
  - zstd=1.5.7
