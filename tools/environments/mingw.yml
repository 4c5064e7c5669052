# MinGW-w64's headers and libraries, with which the build environment's Clang compiles for Windows.
channels:
  - conda-forge
dependencies:
  - gxx_impl_win-64=15.2.0
  - m2w64-sysroot_win-64=12.0.0.r4.gg4f2fc60ca
