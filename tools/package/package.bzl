"""The rule that runs package.py."""

def _package_impl(ctx):
    entries = ctx.actions.args()
    for target, folder in ctx.attr.folders.items():
        for file in target.files.to_list():
            # A file keeps its path below its own package.
            name = file.short_path.removeprefix(file.owner.package + "/")
            entries.add("%s/%s=%s" % (folder, name, file.path))
    ctx.actions.run_shell(
        command = 'python3 -B -m tools.package.package "$@"',
        arguments = [ctx.outputs.archive.path, entries],
        inputs = ctx.files.folders + ctx.files._scripts,
        outputs = [ctx.outputs.archive],
        mnemonic = "WeftPackage",
        use_default_shell_env = True,
    )

weft_package = rule(
    implementation = _package_impl,
    attrs = {
        "archive": attr.output(mandatory = True),
        "folders": attr.label_keyed_string_dict(doc = "Where files go.", allow_files = True),
        "_scripts": attr.label_list(default = [":manual.py", ":package.py"], allow_files = True),
    },
)
