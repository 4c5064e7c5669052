"""Tests that are one file each: lit-style, or Lua."""

def _file_test_impl(ctx):
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(
        launcher,
        '#!/bin/bash\nPATH="$PWD/{weft}:$PATH" source {runner} {test}\n'.format(
            weft = ctx.executable._weft.short_path.rpartition("/")[0],
            runner = ctx.file._runner.short_path,
            test = ctx.file.src.short_path,
        ),
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.file.src, ctx.file._runner, ctx.executable._weft] + ctx.files.data)
    for target in [ctx.attr._weft] + ctx.attr.data:
        runfiles = runfiles.merge(target[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

_file_test = rule(
    implementation = _file_test_impl,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "src": attr.label(allow_single_file = True),
        "_runner": attr.label(default = ":run_file_test", allow_single_file = True),
        "_weft": attr.label(default = "//tools/weft", executable = True, cfg = "target"),
    },
    test = True,
)

# buildifier: disable=unnamed-macro
def weft_file_tests(srcs, data = [], tags = [], size = "small"):
    """Makes a test FILE.test of each file; tools/build/run_file_test says what they hold.

    Args:
      srcs: the files.
      data: other files that they read.
      tags: for every test.
      size: for every test.
    """
    for src in srcs:
        _file_test(name = src + ".test", src = src, data = data, tags = tags, size = size)
