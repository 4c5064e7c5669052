"""libFuzzer targets."""

load("//tools/build:defs.bzl", "weft_binary")

def weft_fuzzer(name, deps, seeds = []):
    """Declares NAME_fuzzer from NAME_fuzzer.cc, and a test that replays seeds/NAME/, where findings go.

    docs/building.md says how to fuzz.

    Args:
      name: what is fuzzed.
      deps: for the program.
      seeds: more files to replay.
    """
    weft_binary(
        name = name + "_fuzzer",
        srcs = [name + "_fuzzer.cc"],
        linkopts = ["-fsanitize=fuzzer"],
        deps = deps,
    )
    seeds = seeds + native.glob(["seeds/%s/*" % name])
    native.sh_test(
        name = name + "_test",
        size = "small",
        srcs = [name + "_fuzzer"],
        args = ["$(rootpaths %s)" % seed for seed in seeds],
        data = seeds,
    )
