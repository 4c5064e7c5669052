"""The C++ toolchain: the environment's Clang and lld. Language and warning flags are in .bazelrc."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "artifact_name_pattern", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")

_COMPILE_FLAGS = [
    "-ffunction-sections",
    "-fdata-sections",
    # Keep the checkout's path out of the objects.
    "-ffile-compilation-dir=.",
]

_LINK_FLAGS = [
    "--driver-mode=g++",
    "-fuse-ld=lld",
    "-Wl,--gc-sections",
]

_LINUX = struct(
    compile_flags = [
        # One set of objects serves both the command and the shared library.
        "-fPIC",
        "-fvisibility=hidden",
        "-fvisibility-inlines-hidden",
    ],
    link_flags = ["-Wl,--as-needed"],
    # Relocating LLVM's tables at every start would cost more than a small compile.
    program_flags = ["-no-pie"],
    file_names = [],
)

def _windows(folder, libraries):
    # tools/windows/libraries.py writes this file, which names the target and its headers.
    target = ["--no-default-config", "--config=%s/clang.cfg" % folder]
    return struct(
        # As MinGW's C++ library is built, which shares variables with std::call_once.
        compile_flags = target + ["-femulated-tls"],
        link_flags = target + ["-L" + libraries, "-static", "-s", "-Wl,--no-insert-timestamp"],
        # kStackSize, for the main thread.
        program_flags = ["-Wl,--stack,%d" % (64 << 20)],
        file_names = [
            artifact_name_pattern(category_name = "executable", prefix = "", extension = ".exe"),
            artifact_name_pattern(category_name = "dynamic_library", prefix = "", extension = ".dll"),
        ],
    )

_TOOLS = {
    "ar": "llvm-ar",
    "cpp": "clang-cpp",
    "gcc": "clang",
    "ld": "ld.lld",
    "nm": "llvm-nm",
    "objcopy": "llvm-objcopy",
    "objdump": "llvm-objdump",
    "strip": "llvm-strip",
}

def _flags(actions, flags, mode = None):
    return flag_set(
        actions = actions,
        flag_groups = [flag_group(flags = flags)],
        with_features = [with_feature_set(features = [mode])] if mode else [],
    )

def _enabled(name, *flag_sets):
    return feature(name = name, enabled = True, flag_sets = list(flag_sets))

def _config_impl(ctx):
    prefix = ctx.attr.prefix
    windows = ctx.attr.windows
    system = _windows(windows, ctx.attr.windows_libraries) if windows else _LINUX
    compile = [ACTION_NAMES.c_compile, ACTION_NAMES.cpp_compile]
    link = [ACTION_NAMES.cpp_link_executable, ACTION_NAMES.cpp_link_dynamic_library]
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "conda-clang",
        compiler = "clang",
        target_cpu = "k8",
        target_libc = "mingw" if windows else "glibc",
        target_system_name = "local",
        # Not the whole prefix: Bazel's output root is in it, and Bazel does not watch these folders.
        cxx_builtin_include_directories = [prefix + "/include"],
        artifact_name_patterns = system.file_names,
        tool_paths = [tool_path(name = n, path = prefix + "/bin/" + t) for n, t in _TOOLS.items()],
        features = [
            feature(name = "opt"),
            feature(name = "dbg"),
            _enabled(
                "default_compile_flags",
                _flags(compile, ["-fcolor-diagnostics"] + system.compile_flags + _COMPILE_FLAGS),
                _flags(compile, ["-O2", "-DNDEBUG"], mode = "opt"),
                _flags(compile, ["-g"], mode = "dbg"),
            ),
            # -MMD leaves out the environment's headers, which never change.
            _enabled("dependency_file", flag_set(
                actions = compile,
                flag_groups = [flag_group(
                    flags = ["-MMD", "-MF", "%{dependency_file}"],
                    expand_if_available = "dependency_file",
                )],
            )),
            _enabled(
                "default_link_flags",
                _flags(link, _LINK_FLAGS + system.link_flags),
                _flags([ACTION_NAMES.cpp_link_executable], system.program_flags),
            ),
            # Named here so that the libraries come after --as-needed, which acts only on what follows.
            _enabled("user_link_flags", flag_set(
                actions = link,
                flag_groups = [flag_group(
                    flags = ["%{user_link_flags}"],
                    iterate_over = "user_link_flags",
                    expand_if_available = "user_link_flags",
                )],
            )),
        ] + ([] if windows else [
            # A Vulkan driver may load another LLVM into the process, which must not see ours.
            _enabled("hide_libraries", _flags(link, ["-Wl,--exclude-libs=ALL"])),
            _enabled("supports_start_end_lib"),
        ]),
    )

_config = rule(
    implementation = _config_impl,
    attrs = {
        "prefix": attr.string(mandatory = True),
        "windows": attr.string(),
        "windows_libraries": attr.string(),
    },
    provides = [CcToolchainConfigInfo],
)

def clang_toolchain(name, prefix, **kwargs):
    """Declares the toolchain of the environment in the folder `prefix`.

    Args:
      name: the cc_toolchain.
      prefix: an absolute path.
      **kwargs: for Windows, the folders `windows` and `windows_libraries` of tools/windows/libraries.py.
    """
    _config(name = name + "_config", prefix = prefix, **kwargs)
    no_files = name + "_no_files"
    native.filegroup(name = no_files)
    native.cc_toolchain(
        name = name,
        toolchain_config = name + "_config",
        all_files = no_files,
        compiler_files = no_files,
        dwp_files = no_files,
        linker_files = no_files,
        objcopy_files = no_files,
        strip_files = no_files,
    )
