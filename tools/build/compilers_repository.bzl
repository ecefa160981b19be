"""@gyre_compilers: this machine's GCC and clang, for Gyre's own workspace."""

_GCC_VERSION = 16

def _find_gcc(ctx):
    gcc = ctx.which("gcc")
    version = ctx.execute([gcc, "-dumpversion"]).stdout.strip() if gcc else ""
    if int(version.partition(".")[0] or "0") < _GCC_VERSION:
        found = "%s is version %s" % (gcc, version) if gcc else "PATH has no gcc"
        advice = "run ci/toolchain DIR, and put DIR/bin first on PATH"
        fail("Gyre needs GCC %d or later, but %s; %s" % (_GCC_VERSION, found, advice))
    return gcc

def _include_directories(ctx, compiler):
    report = ctx.execute([compiler, "-E", "-v", "-xc++", "/dev/null"], environment = {"LC_ALL": "C"})
    listed = report.stderr.partition("#include <...>")[2].partition("End of search list")[0]
    return [str(ctx.path(line.strip()).realpath) for line in listed.splitlines()[1:]]

def _impl(ctx):
    gcc, clang = _find_gcc(ctx), ctx.which("clang-22")
    found = {
        "CLANG": str(clang) if clang else None,
        "GCC": str(gcc),
        "HOST_PORT": ctx.execute(["uname", "-m"]).stdout.strip(),
        "INCLUDE_DIRECTORIES": ["/usr"] + _include_directories(ctx, gcc),
    }
    ctx.file("BUILD", "")
    ctx.file("found.bzl", "".join(["%s = %r\n" % entry for entry in found.items()]))

compilers_repository = repository_rule(implementation = _impl, environ = ["PATH"], local = True)
