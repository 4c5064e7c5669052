"""Makes what libraries.py has built into the repository @windows, which only a build for Windows reads."""

def _windows_repository_impl(ctx):
    here = ctx.path(Label(":libraries")).dirname
    ctx.watch_tree(here)
    ctx.watch(here.dirname.get_child("environments/mingw.yml"))
    result = ctx.execute([here.get_child("libraries"), "--where"])
    if result.return_code:
        fail("the libraries for Windows are not built yet: run tools/windows/build\n" + result.stderr)
    libraries = ctx.path(result.stdout.strip())
    for path in libraries.dirname.get_child("licenses").readdir():
        ctx.symlink(path, path.basename)
    ctx.symlink(libraries.dirname.get_child("clang.cfg"), "clang.cfg")
    ctx.symlink(libraries.get_child("LLVM.version"), "LLVM.version")
    ctx.template("BUILD.bazel", Label(":windows.BUILD"), executable = False, substitutions = {
        "%{libraries}": str(libraries),
        "%{llvm_version}": ctx.read(libraries.get_child("LLVM.version")),
        "%{prefix}": ctx.os.environ["WEFT_PREFIX"],
        "%{windows}": str(libraries.dirname),
    })

windows_repository = repository_rule(
    implementation = _windows_repository_impl,
    environ = ["WEFT_PREFIX"],
)
