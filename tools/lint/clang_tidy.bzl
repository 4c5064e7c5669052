"""Runs clang-tidy as Bazel actions, one per source file, so that the disk cache keeps the results.

Use it as `tools/bazel build --config=clang-tidy //...`.
"""

def _compile_flags(ctx, context):
    flags = ctx.actions.args()
    flags.add_all(ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts)
    flags.add_all([copt for copt in ctx.rule.attr.copts if copt.startswith("-W")])
    flags.add("-include-pch", ctx.file._precompiled)
    flags.add_all(["-O2", "-DNDEBUG", "-fPIC", "-Wno-unused-command-line-argument"])
    flags.add_all(context.defines, format_each = "-D%s")
    flags.add_all(context.local_defines, format_each = "-D%s")
    flags.add_all(context.includes, format_each = "-I%s")
    flags.add_all(context.quote_includes, before_each = "-iquote")
    flags.add_all(context.system_includes, before_each = "-isystem")
    return flags

def _clang_tidy_impl(target, ctx):
    if ctx.rule.kind not in ["cc_binary", "cc_library", "cc_test"]:
        return []
    context = target[CcInfo].compilation_context
    private = [dep[CcInfo].compilation_context.headers for dep in getattr(ctx.rule.attr, "implementation_deps", [])]
    stamps = []
    for source in ctx.rule.files.srcs:
        if not source.is_source or source.extension != "cc":
            continue
        stamp = ctx.actions.declare_file("%s.tidy/%s" % (ctx.label.name, source.short_path))
        ctx.actions.run_shell(
            command = 'clang-tidy --quiet "$2" -- "${@:3}" && touch "$1"',
            arguments = [stamp.path, source.path, _compile_flags(ctx, context)],
            inputs = depset([source, ctx.file._config, ctx.file._precompiled], transitive = [context.headers] + private),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = stamps)]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_precompiled": attr.label(default = "//tools/build:precompiled", allow_single_file = True),
    },
    fragments = ["cpp"],
)
