"""The two ways to link the `weft` command."""

load("//tools/build:cc.bzl", "weft_binary")

_DEPS = ["//passes", "//tools/weft:main"]

_RELEASE_DEPS = [
    "//tools/release:absorbed_libraries",
    "//tools/release:heap",
    "//tools/release:huge_code",
]

_RELEASE_INPUTS = [
    "//tools/release:idle_tables.lds",
    "//tools/release:weft.order",
]

_RELEASE_LINKOPTS = [
    "-Wl,--symbol-ordering-file=$(location //tools/release:weft.order)",
    "-Wl,--no-warn-symbol-ordering",
    "-Wl,--script=$(location //tools/release:idle_tables.lds)",
    # One long mapping of code and constants, which the system can make of huge pages.
    "-Wl,--no-rosegment",
]

def weft_command(name, always_release = False, **kwargs):
    """The command, linked plainly by default, and for a quick start under --config=release.

    Then it is two programs, the second being `weft-dynamic`; see hand_over.cc.

    Args:
      name: the program.
      always_release: whether to link for a quick start in every configuration.
      **kwargs: for the programs.
    """

    def if_release(values):
        if always_release:
            return values
        return select({"//tools/release:enabled": values, "//conditions:default": []})

    weft_binary(
        name = "weft-dynamic",
        additional_linker_inputs = _RELEASE_INPUTS,
        linkopts = _RELEASE_LINKOPTS,
        tags = ["manual"],
        deps = _DEPS + _RELEASE_DEPS,
        **kwargs
    )
    weft_binary(
        name = name,
        additional_linker_inputs = if_release(_RELEASE_INPUTS),
        data = if_release([":weft-dynamic"]),
        linkopts = if_release(_RELEASE_LINKOPTS),
        deps = _DEPS + if_release(_RELEASE_DEPS + ["//tools/release:hand_over"]),
        **kwargs
    )
