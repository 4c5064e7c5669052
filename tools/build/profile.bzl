"""Optimization by a profile: weft is built to count its branches, compiles some shaders, and is built again."""

_SETTING = "//tools/build:profile"
_PROFILE = Label("//tools/release:weft.profdata")
_COLLECTS = Label("//tools/build:collects_profile")
_USES = Label("//tools/build:uses_profile")

# A compilation runs most of its code only once or twice, which then costs by its size.
_TUNING = [
    "-inlinedefault-threshold=30",
    "-inlinehint-threshold=50",
    "-hot-callsite-threshold=600",
    "-locally-hot-callsite-threshold=100",
    "-pgso-lwss-only=false",
    "-pgso-cutoff-instr-prof=990000",
    "-vectorize-slp=false",
]

profile_setting = rule(
    implementation = lambda _: [],
    build_setting = config.string(flag = True),
    doc = "One of none, collect and use.",
)

def profile_inputs():
    return select({_USES: [_PROFILE], "//conditions:default": []})

def profile_copts():
    """The compiler's flags for the current package.

    Returns:
      A list, or a select() of lists.
    """

    # No shader is run for the profile, so it would call all of this cold.
    if native.package_name().startswith("pipeline/execute"):
        return []
    return select({
        _COLLECTS: ["-fprofile-generate"],
        _USES: [
            "-fprofile-use=$(execpath %s)" % _PROFILE,
            "-flto=thin",
            "-Wno-backend-plugin",
        ] + [word for flag in _TUNING for word in ("-mllvm", flag)],
        "//conditions:default": [],
    })

def profile_linkopts():
    return select({
        _COLLECTS: ["-fprofile-generate"],
        _USES: ["-Wl,-mllvm," + flag for flag in _TUNING],
        "//conditions:default": [],
    })

_collect = transition(
    implementation = lambda _settings, _attr: {_SETTING: "collect"},
    inputs = [],
    outputs = [_SETTING],
)

collecting_program = rule(
    implementation = lambda ctx: [DefaultInfo(files = depset([ctx.executable.program]))],
    attrs = {"program": attr.label(cfg = _collect, executable = True)},
    doc = "The program, built so that it writes a profile.",
)
