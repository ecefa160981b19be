"""The macros that Gyre's BUILD files use. Other arguments go to the cc_* rule unchanged."""

load("@gyre_ports//:ports.bzl", "PORTS")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":flags.bzl", "COMMON_FLAGS", "CXX_FLAGS", "C_FLAGS")

_C = C_FLAGS + ["-O2", "-g", "-fvisibility=hidden", "-fasynchronous-unwind-tables"]

# GoogleTest's templates take several times as long to compile with -O2 -g.
_CXX = CXX_FLAGS + ["-O0", "-g1"]

def _flags(language):
    # Another workspace's compiler may know warnings that ours do not.
    strict = ["-Werror"] if native.repository_name() == "@" else []
    return COMMON_FLAGS + strict + language

def _declare(cc_rule, name, srcs, deps, copts, **kwargs):
    """Declares a cc_* target. A rule has one set of flags, so C beside C++ gets its own rule."""
    cxx = [s for s in srcs if s.endswith(".cc")] if type(srcs) == "list" else []
    c = [s for s in srcs if s.endswith((".c", ".S"))] if cxx else []
    if c:
        cc_library(
            name = name + "_c",
            srcs = [s for s in srcs if s not in cxx] + kwargs.get("hdrs", []),
            copts = _flags(_C) + copts,
            deps = deps,
            alwayslink = True,
            linkstatic = True,
            visibility = ["//visibility:private"],
            **{k: kwargs[k] for k in ["defines", "local_defines", "tags", "testonly"] if k in kwargs}
        )
        srcs, deps = [s for s in srcs if s not in c], deps + [name + "_c"]
    cc_rule(
        name = name,
        srcs = srcs,
        copts = _flags(_CXX if cxx else _C) + copts,
        deps = deps,
        linkstatic = True,
        **kwargs
    )

def gyre_library(name, srcs = [], deps = [], copts = [], **kwargs):
    """A library, linked whole. C is always optimised, and its symbols are hidden by default."""
    _declare(cc_library, name, srcs, deps, copts, alwayslink = True, **kwargs)

def gyre_binary(name, srcs = [], deps = [], copts = [], **kwargs):
    """A program. One with C++ sources is not optimised unless `copts` asks."""
    _declare(cc_binary, name, srcs, deps, copts, **kwargs)

def gyre_shared_library(name, soname = None, linkopts = [], **kwargs):
    """A shared library of all of its `deps`, which exports nothing of libunwind's."""
    cc_binary(
        name = name,
        linkopts = linkopts + [
            "-Wl,-soname," + (soname or name),
            "-Wl,-z,defs",
            "-Wl,-z,now",  # Signal handlers must not enter the dynamic linker.
            "-Wl,-z,nodelete",  # Threads and handlers outlive dlclose.
            "-Wl,--exclude-libs,libunwind.a:libunwind.pic.a",
        ],
        linkshared = True,
        **kwargs
    )

def gyre_test(name, srcs = [], deps = [], copts = [], **kwargs):
    """A GoogleTest program. Its C sources are compiled with -O2, and its C++ with -O0."""
    deps = deps + ["@googletest//:gtest_main"]
    _declare(cc_test, name, srcs, deps, copts, testonly = True, **kwargs)

def for_port(pattern):
    """Selects `pattern` with the target's {name} or {triple} filled in, as a list of one."""
    return select(
        {p.condition: [pattern.format(name = p.name, triple = p.triple)] for p in PORTS},
        no_match_error = "Gyre has no port for this processor; see docs/porting.md",
    )
