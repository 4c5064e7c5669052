"""The weft compiler as a Bazel toolchain."""

TOOLCHAIN_TYPE = Label(":toolchain_type")

def _weft_compiler_impl(ctx):
    return [platform_common.ToolchainInfo(
        compiler = ctx.file.compiler,
        files = depset([ctx.file.compiler] + ctx.files.data),
    )]

_weft_compiler = rule(
    implementation = _weft_compiler_impl,
    attrs = {
        "compiler": attr.label(allow_single_file = True, mandatory = True),
        "data": attr.label_list(allow_files = True),
    },
)

def weft_toolchain(name, compiler, data = []):
    """Declares a toolchain to register.

    Args:
      name: the toolchain.
      compiler: the weft command.
      data: the files that it needs to run, such as its shared libraries.
    """
    _weft_compiler(name = name + "_compiler", compiler = compiler, data = data)
    native.toolchain(name = name, toolchain = name + "_compiler", toolchain_type = TOOLCHAIN_TYPE)
