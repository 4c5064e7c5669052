"""A `weft` with passes of a user's own. See docs/writing-a-pass.md."""

load(":cc.bzl", "weft_binary")
load(":registry.bzl", "registry_source")

def weft_driver(name, passes, srcs = [], deps = [], **kwargs):
    """A program that is `weft` with more passes.

    Args:
      name: the program.
      passes: for each name such as `two_words`, the sources or dependencies define
        `const weft::Pass& weft::passes::TwoWords()`.
      srcs: the passes' C++ files.
      deps: what they need besides //pipeline.
      **kwargs: for the program.
    """
    registry_source(
        name = name + "_passes",
        base = Label("//passes:passes_source"),
        entries = passes,
        function = "StockPasses",
        header = "passes/registry.h",
        namespace = "passes",
        type = "Pass",
    )
    weft_binary(
        name = name,
        srcs = srcs + [name + "_passes"],
        deps = deps + [Label("//passes:libraries"), Label("//pipeline"), Label("//tools/weft:main")],
        **kwargs
    )
