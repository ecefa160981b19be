"""Rules that make the static library and the packages, with the system's binutils, tar and dpkg."""

load("@gyre_ports//:ports.bzl", "PORTS")
load("//tools/build:compilers.bzl", "port_tool", "target_gcc")

def _script(name):
    return attr.label(default = name, allow_single_file = True)

def _run_script(ctx, arguments, inputs, output):
    ctx.actions.run(
        executable = ctx.file._script,
        arguments = [output.path] + arguments,
        inputs = inputs,
        outputs = [output],
        mnemonic = "Package",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

def _triple():
    return select({port.condition: port.triple for port in PORTS})

def _static_library_impl(ctx):
    whole, as_needed = [], []
    for linker_input in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list():
        for library in linker_input.libraries:
            archive = library.pic_static_library or library.static_library
            (whole if library.alwayslink else as_needed).append(archive)
    arguments = ctx.attr.gcc + [port_tool(ctx.attr.triple, ""), ctx.file.exports_of.path]
    arguments += ["-Wl,--whole-archive"] + [archive.path for archive in whole]
    arguments += ["-Wl,--no-whole-archive"] + [archive.path for archive in as_needed]
    return _run_script(ctx, arguments, whole + as_needed + [ctx.file.exports_of], ctx.outputs.out)

_static_library = rule(
    implementation = _static_library_impl,
    attrs = {
        "exports_of": attr.label(allow_single_file = True),
        "gcc": attr.string_list(),
        "library": attr.label(providers = [CcInfo]),
        "out": attr.output(),
        "triple": attr.string(),
        "_script": _script("//packaging:archive.sh"),
    },
)

def static_library(**kwargs):
    """Archives `library` and its dependencies, with the global names of the shared `exports_of`."""
    _static_library(gcc = target_gcc(), triple = _triple(), **kwargs)

def _files_to_install(target):
    """A library of headers stands for all those that a program needs."""
    headers = target[CcInfo].compilation_context.headers.to_list() if CcInfo in target else []
    built = [file for file in target.files.to_list() if file.extension != "h"]
    return built or [file for file in headers if file.is_source]

def _package_file_impl(ctx):
    sources = {"share/doc/gyre/" + file.short_path: file for file in ctx.files.manual}
    for target, directory in ctx.attr.contents.items():
        sources.update({directory + "/" + f.basename: f for f in _files_to_install(target)})
    arguments = [ctx.attr.version, ctx.attr.soname, ctx.attr.triple]
    for destination, file in sources.items():
        arguments += [file.path, destination]
    name = {"deb": "gyre-{}-{}.deb", "tarball": "gyre-{}-{}.tar.gz"}[ctx.attr.format]
    output = ctx.actions.declare_file(name.format(ctx.attr.version, ctx.attr.triple))
    return _run_script(ctx, arguments, sources.values(), output)

_package_file = rule(
    implementation = _package_file_impl,
    attrs = {
        "contents": attr.label_keyed_string_dict(allow_files = True),
        "format": attr.string(values = ["deb", "tarball"]),
        "manual": attr.label(),
        "soname": attr.string(),
        "triple": attr.string(),
        "version": attr.string(),
        "_script": _script("//packaging:pack.sh"),
    },
)

def package_file(**kwargs):
    """Makes gyre-VERSION-TRIPLE.deb or .tar.gz, of `contents` and the `manual`."""
    _package_file(triple = _triple(), **kwargs)
