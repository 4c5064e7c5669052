"""C++ targets. They take the arguments of the native rules."""

load(":profile.bzl", "profile_copts", "profile_inputs", "profile_linkopts")

_PRECOMPILED = Label("//tools/build:precompiled")

def weft_library(name, copts = [], linkopts = [], **kwargs):
    native.cc_library(
        name = name,
        additional_compiler_inputs = [_PRECOMPILED] + profile_inputs(),
        copts = copts + ["-include-pch", "$(execpath %s)" % _PRECOMPILED] + profile_copts(),
        linkopts = linkopts + profile_linkopts(),
        linkstatic = True,
        **kwargs
    )

def _program(rule, name, srcs = [], deps = [], copts = [], **kwargs):
    # The sources go through a library, since only that rule can take the precompiled header.
    weft_library(
        name = name + ".code",
        srcs = srcs,
        alwayslink = True,
        copts = copts,
        tags = kwargs.get("tags", []),
        testonly = kwargs.get("testonly", False),
        visibility = ["//visibility:private"],
        deps = deps,
    )
    rule(name = name, deps = [name + ".code"], **kwargs)

def weft_binary(name, **kwargs):
    _program(native.cc_binary, name, **kwargs)

def weft_unit_test(name, deps = [], size = "small", **kwargs):
    """A googletest program; main() is provided."""
    _program(native.cc_test, name, deps = deps + ["@googletest"], size = size, testonly = True, **kwargs)
