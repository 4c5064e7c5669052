"""Builds targets for Windows within a build for Linux."""

def _for_windows_impl(_settings, _attr):
    return {"//command_line_option:platforms": str(Label(":x86_64"))}

for_windows = transition(
    implementation = _for_windows_impl,
    inputs = [],
    outputs = ["//command_line_option:platforms"],
)

def _windows_files_impl(ctx):
    return [DefaultInfo(files = depset(ctx.files.srcs))]

windows_files = rule(
    implementation = _windows_files_impl,
    doc = "A filegroup whose sources are built for Windows.",
    attrs = {"srcs": attr.label_list(cfg = for_windows)},
)
