# The environment's Clang and lld, with MinGW-w64 and the libraries in libraries.toml.

load("@weft//tools/build:toolchain.bzl", "clang_toolchain")

package(default_visibility = ["//visibility:public"])

exports_files([
    "LLVM.version",
    "clang.cfg",
])

clang_toolchain(
    name = "cc",
    prefix = "%{prefix}",
    windows = "%{windows}",
    windows_libraries = "%{libraries}",
)

cc_library(
    name = "llvm_version",
    defines = ['WEFT_LINKED_LLVM=\\"%{llvm_version}\\"'],
)

filegroup(
    name = "runtime_licenses",
    srcs = glob([
        "gcc/**",
        "mingw-w64/**",
    ]),
)
