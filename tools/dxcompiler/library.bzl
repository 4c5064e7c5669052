"""How libdxcompiler.so is linked."""

load("//tools/build:cc.bzl", "weft_binary")

_EXPORTS = "//tools/dxcompiler:exports.lds"

def dxcompiler_library(name, deps = [], **kwargs):
    weft_binary(
        name = name,
        additional_linker_inputs = [_EXPORTS],
        linkopts = [
            "-Wl,--version-script=$(location %s)" % _EXPORTS,
            "-Wl,-soname,libdxcompiler.so",
            # A host's signal handler may have been installed on top of ours, and still call it.
            "-Wl,-z,nodelete",
            # The host's C++ library may be older than ours.
            "-static-libstdc++",
        ],
        linkshared = True,
        deps = deps + ["//passes", "//tools/dxcompiler"],
        **kwargs
    )
