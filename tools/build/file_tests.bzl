"""Tests that are one file each: lit-style, or Lua."""

def _file_test_impl(ctx):
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    weft = ctx.executable.weft
    if weft.basename != "weft":
        weft = ctx.actions.declare_file(ctx.label.name + ".bin/weft")
        ctx.actions.symlink(output = weft, target_file = ctx.executable.weft, is_executable = True)
    ctx.actions.write(
        launcher,
        '#!/bin/bash\nPATH="$PWD/{weft}:$PATH" source {runner} {test}\n'.format(
            weft = weft.short_path.rpartition("/")[0],
            runner = ctx.file._runner.short_path,
            test = ctx.file.src.short_path,
        ),
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.file.src, ctx.file._runner, weft] + ctx.files.data)
    for target in [ctx.attr.weft] + ctx.attr.data:
        runfiles = runfiles.merge(target[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

_file_test = rule(
    implementation = _file_test_impl,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "src": attr.label(allow_single_file = True),
        "weft": attr.label(default = "//tools/weft", executable = True, cfg = "target"),
        "_runner": attr.label(default = ":run_file_test", allow_single_file = True),
    },
    test = True,
)

# buildifier: disable=unnamed-macro
def weft_file_tests(srcs, data = [], tags = [], size = "small", weft = None):
    """Makes a test FILE.test of each file; tools/build/run_file_test says what they hold.

    Args:
      srcs: the files.
      data: other files that they read.
      tags: for every test.
      size: for every test.
      weft: the program that they call `weft`, if not the whole compiler.
    """
    for src in srcs:
        name = src.rpartition(":")[2] + ".test"
        _file_test(name = name, src = src, data = data, tags = tags, size = size, weft = weft)
