"""A pass is one folder under passes/ with one call of weft_pass()."""

load(":cc.bzl", "weft_binary", "weft_library", "weft_unit_test")
load(":file_tests.bzl", "weft_file_tests")
load(":registry.bzl", "registry_source")

_TEST_EXTENSIONS = ["hlsl", "ll", "lit", "lua", "spvasm", "weft"]

def pass_registry(name, folders, deps, **kwargs):
    """A library that defines weft::StockPasses().

    Args:
      name: the library.
      folders: the passes to list, as folders of passes/.
      deps: their libraries.
      **kwargs: for the library.
    """
    registry_source(
        name = name + "_source",
        entries = folders,
        function = "StockPasses",
        header = "passes/registry.h",
        namespace = "passes",
        type = "Pass",
        visibility = ["//visibility:public"],
    )
    weft_library(
        name = name,
        srcs = [name + "_source"],
        deps = deps + ["//passes:registry_header"],
        **kwargs
    )

def weft_pass(name, srcs = None, deps = [], data = [], whole_compiler = [], test_deps = [], **kwargs):
    """Declares a pass, its tests, and `:driver`, a `weft opt` with only this pass and parse-ir.

    The folder `branch_cleanup` must define `const weft::Pass& weft::passes::BranchCleanup()`.

    Each *_test.cc is a unit test. Each IR, HLSL, SPIR-V assembly or Lua file in the folder or under
    tests/ is a file test, except under Inputs/, which is for files that tests read. In a file test,
    `weft` is the driver. It is the whole compiler only in Lua, in HLSL, which needs the front end
    too, and in the files of `whole_compiler`.

    Args:
      name: the folder's name.
      srcs: by default, the folder's C++ files.
      deps: what the pass needs besides //pipeline. Never another pass.
      data: files that tests read, and that are not tests themselves.
      whole_compiler: the further file tests that need other passes.
      test_deps: further libraries for the unit tests.
      **kwargs: for the library.
    """
    if native.package_name() != "passes/" + name:
        fail("the pass %s belongs in passes/%s" % (name, name))
    if srcs == None:
        srcs = native.glob(["*.cc", "*.h"], exclude = ["*_test.cc"])
    weft_library(
        name = name,
        srcs = [src for src in srcs if not src.endswith(".h")],
        hdrs = [src for src in srcs if src.endswith(".h")],
        deps = depset(deps + ["//pipeline/core", "@llvm//:core"]).to_list(),
        visibility = ["//passes:__pkg__"],
        **kwargs
    )

    for src in native.glob(["*_test.cc"]):
        weft_unit_test(name = src.removesuffix(".cc"), srcs = [src], deps = [name] + test_deps)
    inputs = depset(data + native.glob(["**/Inputs/**", "**/*.hlsli"])).to_list()
    patterns = [folder + "*." + end for folder in ["", "tests/**/"] for end in _TEST_EXTENSIONS]
    tests = [src for src in native.glob(patterns) if src not in inputs]
    needs_all = (".lua",) if name == "parse_hlsl" else (".hlsl", ".lua")
    whole_compiler = whole_compiler + [src for src in tests if src.endswith(needs_all)]
    own = [src for src in tests if src not in whole_compiler]
    weft_file_tests(depset(whole_compiler).to_list(), data = inputs)
    weft_file_tests(own or ["//tools/build:no_driver_test.lit"], data = inputs, weft = ":driver")

    pass_registry(
        name = "driver_registry",
        testonly = True,
        folders = depset([name, "parse_ir"]).to_list(),
        deps = [name] + ([] if name == "parse_ir" else ["//passes:parse_ir_for_drivers"]),
    )
    weft_binary(
        name = "driver",
        testonly = True,
        deps = [":driver_registry", "//tools/weft:single_pass_main"],
        visibility = ["//tools:__subpackages__"],
    )
