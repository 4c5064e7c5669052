"""A Lua script as a test."""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

def _weft_script_test_impl(ctx):
    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(
        launcher,
        "#!/bin/sh\nexec '%s' script '%s' \"$@\"\n" %
        (toolchain.compiler.short_path, ctx.file.src.short_path),
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.file.src] + ctx.files.data, transitive_files = toolchain.files)
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

weft_script_test = rule(
    doc = "Runs `weft script SRC ARGS...` from the workspace's root. It passes unless it raises.",
    implementation = _weft_script_test_impl,
    attrs = {
        "data": attr.label_list(doc = "Shaders and other files that it reads.", allow_files = True),
        "src": attr.label(allow_single_file = [".lua"], mandatory = True),
    },
    test = True,
    toolchains = [TOOLCHAIN_TYPE],
)
