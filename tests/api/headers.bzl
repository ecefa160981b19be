"""The header files of a library and of all that it depends on, for a test that runs a compiler."""

def _headers_impl(ctx):
    files = ctx.attr.library[CcInfo].compilation_context.headers
    return [DefaultInfo(files = files, runfiles = ctx.runfiles(transitive_files = files))]

headers_of = rule(
    implementation = _headers_impl,
    attrs = {"library": attr.label(providers = [CcInfo])},
)
