"""Compiles the same C sources with several compilers and optimisation levels, for any port."""

load("@gyre_ports//:ports.bzl", "PORTS")
load(":compilers.bzl", "HAVE_CLANG", "builds_gyre", "compile_flags", "compiler_command", "port_named")
load(":defs.bzl", "gyre_library", "gyre_test")
load(":flags.bzl", "COMMON_FLAGS", "C_FLAGS")

_FLAGS = {
    "gcc_O0": ["-O0"],
    "gcc_O2": ["-O2"],
    "gcc_O3_lto": ["-O3", "-flto"],
    "clang_O2": ["-O2"],
    "clang_O3": ["-O3"],
}

# gcc finishes link-time optimisation in the partial link, so that any linker accepts the result.
_PARTIAL_LINK_FLAGS = {"gcc": ["-flinker-output=nolto-rel"], "clang": []}

VARIANTS = [v for v in _FLAGS if HAVE_CLANG or not v.startswith("clang")]

def _run_compiler(ctx, arguments, inputs, output):
    command = compiler_command(ctx.attr.compiler, port_named(ctx.attr.port))
    ctx.actions.run(
        executable = command[0],
        arguments = command[1:] + arguments + ctx.attr.copts + ["-o", output.path],
        inputs = inputs,
        outputs = [output],
        mnemonic = "VariantCompile",
        use_default_shell_env = True,
    )

def _object_impl(ctx):
    context = cc_common.merge_cc_infos(
        cc_infos = [dep[CcInfo] for dep in ctx.attr.deps],
    ).compilation_context
    port = port_named(ctx.attr.port)
    flags = ctx.actions.args()
    flags.add_all(COMMON_FLAGS + compile_flags(ctx.attr.compiler, port) + ["-Werror"])
    flags.add_all(C_FLAGS if builds_gyre(ctx.attr.compiler, port) else ["-std=gnu11"])
    flags.add_all(depset(["."], transitive = [context.quote_includes]), before_each = "-iquote")
    flags.add_all(context.includes, before_each = "-I")
    flags.add_all(context.system_includes, before_each = "-isystem")
    flags.add_all(context.defines, before_each = "-D")
    inputs = depset(ctx.files.srcs, transitive = [context.headers])

    parts = []
    for source in [f for f in ctx.files.srcs if f.extension == "c"]:
        parts.append(ctx.actions.declare_file("_objs/%s/%s.o" % (ctx.label.name, source.path)))
        _run_compiler(ctx, [flags, "-c", source.path], inputs, parts[-1])
    link = ["-r", "-nostdlib"] + _PARTIAL_LINK_FLAGS[ctx.attr.compiler]
    _run_compiler(ctx, link + [part.path for part in parts], parts, ctx.outputs.out)

_object = rule(
    implementation = _object_impl,
    attrs = {
        "compiler": attr.string(),
        "copts": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "out": attr.output(),
        "port": attr.string(),
        "srcs": attr.label_list(allow_files = [".c", ".h"]),
    },
)

def gyre_variant_object(name, variant, srcs, deps = [], copts = [], **kwargs):
    """Compiles `srcs` to NAME.o. The macro GYRE_VARIANT is the variant's name, as one token."""
    _object(
        name = name,
        out = name + ".o",
        srcs = srcs,
        deps = deps,
        compiler = variant.partition("_")[0],
        port = select({port.condition: port.name for port in PORTS}),
        copts = _FLAGS[variant] + ["-fasynchronous-unwind-tables", "-DGYRE_VARIANT=" + variant] +
                copts,
        testonly = True,
        **kwargs
    )

def gyre_variant_libraries(name, srcs, deps = [], copts = []):
    """Declares a library NAME_VARIANT of the C files and headers `srcs` for each of VARIANTS."""
    for variant in VARIANTS:
        library = "%s_%s" % (name, variant)
        gyre_variant_object(library + "_object", variant, srcs, deps, ["-fPIE"] + copts)
        gyre_library(name = library, srcs = [library + "_object.o"], deps = deps, testonly = True)

def gyre_variant_test(name, srcs, variant_srcs, deps = [], copts = [], **kwargs):
    """Declares a test NAME_VARIANT for each of VARIANTS, and the suite NAME.

    Args:
      name: the suite's name.
      srcs: the GoogleTest sources, which are compiled once, and all headers.
      variant_srcs: the C files to compile in each variant.
      deps: libraries that either kind of source uses.
      copts: more flags for `variant_srcs`.
      **kwargs: for each cc_test.
    """
    headers = [s for s in srcs if s.endswith(".h")]
    gyre_variant_libraries(name + "_subject", variant_srcs + headers, deps, copts)
    gyre_library(
        name = name + "_cases",
        srcs = srcs + [s for s in variant_srcs if s.endswith(".h")],
        deps = deps + ["@googletest//:gtest"],
        testonly = True,
    )
    for variant in VARIANTS:
        gyre_test(
            name = "%s_%s" % (name, variant),
            deps = [name + "_cases", "%s_subject_%s" % (name, variant)],
            **kwargs
        )
    native.test_suite(name = name, tests = ["%s_%s" % (name, v) for v in VARIANTS])
