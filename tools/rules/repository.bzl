"""Gives another workspace the weft compiler.

The compiler is weft's relocatable package, so its libraries are inputs of each action like any other
file, and remote executors need nothing installed. weft's own C++ toolchain stays out of the user's
build.
"""

_BUILD = """\
load("{toolchain}", "weft_toolchain")

weft_toolchain(
    name = "toolchain",
    compiler = "weft/bin/weft",
    data = glob(["weft/bin/weft-*", "weft/lib/weft/*"]),
)

cc_library(
    name = "c_api",
    srcs = ["weft/lib/libweft.so"] + glob(["weft/lib/weft/*"]),
    hdrs = ["weft/include/weft.h"],
    includes = ["weft/include"],
    visibility = ["//visibility:public"],
)
"""

def _build_package(ctx):
    """Runs weft's own Bazel in weft's own workspace, and gives the archive."""
    wrapper = ctx.path(Label("//tools:bazel"))
    ctx.report_progress("Building weft from source; the first time takes a while")
    links = ctx.path("source-")
    result = ctx.execute(
        [wrapper, "--batch", "build", "--symlink_prefix=%s" % links, "//tools/package"],
        working_directory = str(wrapper.dirname.dirname),
        timeout = 4 * 60 * 60,
    )
    if result.return_code:
        fail("could not build weft:\n" + result.stderr)
    return "%sbin/tools/package/weft.tar.gz" % links

def _weft_package_impl(ctx):
    ctx.extract(ctx.attr.archive or _build_package(ctx))
    for entry in ctx.path(".").readdir():
        if entry.basename.startswith("source-"):
            ctx.delete(entry)
    ctx.file("BUILD.bazel", _BUILD.format(toolchain = Label(":toolchain.bzl")))

_weft_package = repository_rule(
    implementation = _weft_package_impl,
    attrs = {"archive": attr.label(allow_single_file = True)},
)

def weft_register_toolchain(name = "weft_package", archive = None):
    """Makes weft's rules usable; call it in WORKSPACE.

    Args:
      name: the repository that holds the compiler, and the C API as `:c_api`.
      archive: the label of a weft.tar.gz. Without it, weft is built from source with micromamba.
    """
    _weft_package(name = name, archive = archive)
    native.register_toolchains("@%s//:toolchain" % name)
