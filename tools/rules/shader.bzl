"""Shaders, and libraries of the files that they include."""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

WeftLibraryInfo = provider(
    doc = "What shaders that depend on a library get from it, transitively.",
    fields = {
        "defines": "a depset of NAME or NAME=VALUE",
        "files": "a depset of the files to include",
        "includes": "a depset of folders to search",
    },
)

WeftShaderInfo = provider(
    doc = "The permutations of a shader.",
    fields = {"headers": "for each one's name, a C header that defines the array weft_NAME"},
)

_LIBRARY_ATTRS = {
    "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
    "deps": attr.label_list(doc = "Shader libraries.", providers = [WeftLibraryInfo]),
    "hdrs": attr.label_list(doc = "Files to include.", allow_files = True),
    "includes": attr.string_list(doc = "Folders to search, relative to the package."),
}

def _join(*parts):
    return "/".join([part for part in parts if part not in ["", "."]]) or "."

def _library_info(ctx):
    deps = [dep[WeftLibraryInfo] for dep in ctx.attr.deps]
    folders = [""] + [_join(ctx.label.package, folder) for folder in ctx.attr.includes]
    roots = [""] + [header.root.path for header in ctx.files.hdrs if not header.is_source][:1]
    return WeftLibraryInfo(
        defines = depset(ctx.attr.defines, transitive = [dep.defines for dep in deps]),
        files = depset(ctx.files.hdrs, transitive = [dep.files for dep in deps]),
        includes = depset(
            [_join(root, ctx.label.workspace_root, folder) for root in roots for folder in folders],
            transitive = [dep.includes for dep in deps],
            order = "preorder",
        ),
    )

def _weft_shader_library_impl(ctx):
    return [DefaultInfo(files = depset(ctx.files.hdrs)), _library_info(ctx)]

weft_shader_library = rule(
    doc = "Files for shaders to include, with the folders and macros that they need.",
    implementation = _weft_shader_library_impl,
    attrs = _LIBRARY_ATTRS,
)

def _permutations(name, axes):
    """Gives each permutation's name, and its macros."""
    permutations = [(name, [])]
    for macro, values in axes.items():
        permutations = [
            (stem + "_" + value, defines + [macro + "=" + value])
            for stem, defines in permutations
            for value in values
        ]
    permutations = [(identifier(stem), defines) for stem, defines in permutations]
    if len(dict(permutations)) != len(permutations):
        fail("two permutations of %s would have the same name" % name)
    return dict(permutations)

def identifier(text):
    return "".join([c if c.isalnum() else "_" for c in text.elems()])

def _quoted(word):
    """Spells a word for a response file, where backslashes are special only before a quote."""
    pieces = [piece + piece[len(piece.rstrip("\\")):] for piece in word.split('"')]
    return '"' + '\\"'.join(pieces) + '"'

def _compile(ctx, library, defines, output_flags, output):
    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    words = ["-T", ctx.attr.profile, "-E", ctx.attr.entry] + ctx.attr.flags + output_flags
    words += ["--pipeline=" + script.path for script in ctx.files.pipeline]
    arguments = ctx.actions.args().use_param_file("@%s", use_always = True)
    arguments.set_param_file_format("multiline")
    arguments.add_all(library.includes, before_each = "-I", map_each = _quoted)
    arguments.add_all(library.defines, before_each = "-D", map_each = _quoted)
    arguments.add_all(defines, before_each = "-D", map_each = _quoted)
    arguments.add_all(words + [ctx.file.src.path], map_each = _quoted)
    ctx.actions.run(
        executable = toolchain.compiler,
        tools = toolchain.files,
        arguments = ["worker", arguments],
        inputs = depset([ctx.file.src] + ctx.files.pipeline, transitive = [library.files]),
        outputs = [output],
        execution_requirements = {"requires-worker-protocol": "json", "supports-workers": "1"},
        mnemonic = "WeftCompile",
        progress_message = "Compiling shader %{output}",
        toolchain = TOOLCHAIN_TYPE,
    )

def _weft_shader_impl(ctx):
    library = _library_info(ctx)
    binaries, reflections, headers = [], [], {}

    # An action for each file, so that Bazel makes only the kinds that something uses.
    for name, defines in _permutations(ctx.label.name, ctx.attr.permutations).items():
        binary, json, header = [ctx.actions.declare_file(name + e) for e in [".spv", ".json", ".inc"]]
        _compile(ctx, library, defines, ["-Fo", binary.path], binary)
        _compile(ctx, library, defines, ["-Fre", json.path], json)
        _compile(ctx, library, defines, ["-Fh", header.path, "-Vn", "weft_" + name], header)
        binaries.append(binary)
        reflections.append(json)
        headers[name] = header
    return [
        DefaultInfo(files = depset(binaries), runfiles = ctx.runfiles(binaries)),
        OutputGroupInfo(reflection = reflections),
        WeftShaderInfo(headers = headers),
    ]

weft_shader = rule(
    doc = "Compiles a shader to NAME.spv, or to NAME_VALUE_VALUE.spv for each permutation.",
    implementation = _weft_shader_impl,
    attrs = _LIBRARY_ATTRS | {
        "entry": attr.string(doc = "The entry point.", default = "main"),
        "flags": attr.string_list(doc = "More of weft's flags, one word each."),
        "permutations": attr.string_list_dict(doc = "For each macro, the values that it takes."),
        "pipeline": attr.label(doc = "A script that returns a pipeline.", allow_single_file = [".lua"]),
        "profile": attr.string(doc = "As in ps_6_0.", mandatory = True),
        "src": attr.label(allow_single_file = True, mandatory = True),
    },
    toolchains = [TOOLCHAIN_TYPE],
)
