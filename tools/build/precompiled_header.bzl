"""Precompiles a header with the very flags that C++ files are compiled with."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

def _precompiled_header_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
    )
    flags = cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = ACTION_NAMES.cpp_compile,
        variables = cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts,
        ),
    )
    output = ctx.actions.declare_file(ctx.label.name + ".pch")

    # From standard input, so that the result names no path of the sandbox.
    ctx.actions.run_shell(
        command = '"${@:3}" -c -x c++-header - -o "$2" <"$1"',
        arguments = [ctx.file.src.path, output.path, toolchain.compiler_executable] + flags +
                    ["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"],
        inputs = [ctx.file.src],
        outputs = [output],
        mnemonic = "PrecompileHeader",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

precompiled_header = rule(
    implementation = _precompiled_header_impl,
    attrs = {
        "src": attr.label(allow_single_file = [".h"]),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
