"""Compiles files into the program."""

load(":cc.bzl", "weft_library")

def weft_embed(name, srcs, function, namespace = "weft", **kwargs):
    """A library whose header PACKAGE/NAME.h gives the files as a constant table.

    The header declares `std::span<const weft::EmbeddedFile> NAMESPACE::FUNCTION()`. The files are
    sorted by name, which is the path from this package.

    Args:
      name: the library, and the stem of its header.
      srcs: the files.
      function: the name of the C++ function.
      namespace: its namespace.
      **kwargs: for the library.
    """
    script = Label(":embed.py")
    native.genrule(
        name = name + "_source",
        srcs = srcs,
        outs = [name + ".h", name + ".cc"],
        cmd = "python3 -S $(location {}) {} {} {} $(OUTS) $(SRCS)".format(
            script,
            native.package_name(),
            namespace,
            function,
        ),
        tools = [script],
    )
    weft_library(
        name = name,
        srcs = [name + ".cc"],
        hdrs = [name + ".h"],
        deps = [Label(":embedded_file")],
        **kwargs
    )
