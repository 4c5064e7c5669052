"""The rules that run package.py."""

load("//tools/windows:platform.bzl", "for_windows")

def _package_impl(ctx):
    entries = ctx.actions.args()
    for target, folder in ctx.attr.folders.items():
        for file in target.files.to_list():
            # A file keeps its path below its own package.
            package = file.owner.package or "../" + file.owner.workspace_name
            entries.add("%s/%s=%s" % (folder, file.short_path.removeprefix(package + "/"), file.path))
    ctx.actions.run_shell(
        command = 'python3 -B -m tools.package.package "$@"',
        arguments = [ctx.outputs.archive.path, entries],
        inputs = ctx.files.folders + ctx.files._scripts,
        outputs = [ctx.outputs.archive],
        mnemonic = "WeftPackage",
        use_default_shell_env = True,
    )

def _package_rule(cfg):
    return rule(
        implementation = _package_impl,
        attrs = {
            "archive": attr.output(mandatory = True),
            "folders": attr.label_keyed_string_dict(doc = "Where files go.", allow_files = True, cfg = cfg),
            "_scripts": attr.label_list(
                default = [":manual.py", ":package.py", "//tools/driver:version.h"],
                allow_files = True,
            ),
        },
    )

weft_package = _package_rule("target")

weft_windows_package = _package_rule(for_windows)
