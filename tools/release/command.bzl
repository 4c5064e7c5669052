"""The two ways to link the `weft` command."""

load("//tools/build:cc.bzl", "weft_binary")

def weft_command(name, always_release = False, **kwargs):
    """The command, linked plainly by default, and for a quick start under --config=release.

    Args:
      name: the program.
      always_release: whether to link for a quick start in every configuration.
      **kwargs: for the program.
    """

    def if_release(values):
        if always_release:
            return values
        return select({"//tools/release:enabled": values, "//conditions:default": []})

    weft_binary(
        name = name,
        additional_linker_inputs = if_release([
            "//tools/release:idle_tables.lds",
            "//tools/release:weft.order",
        ]),
        linkopts = if_release([
            "-Wl,--symbol-ordering-file=$(location //tools/release:weft.order)",
            "-Wl,--no-warn-symbol-ordering",
            "-Wl,--script=$(location //tools/release:idle_tables.lds)",
            # One long mapping of code and constants, which the system can make of huge pages.
            "-Wl,--no-rosegment",
        ]),
        deps = ["//passes", "//tools/weft:main"] + if_release([
            "//tools/release:absorbed_libraries",
            "//tools/release:heap",
            "//tools/release:huge_code",
        ]),
        **kwargs
    )
