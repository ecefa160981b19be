"""The programs that the benchmark's driver runs."""

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:defs.bzl", "gyre_binary")

# Emulated times mean nothing, and the other managers are installed for the host alone.
HOST_ONLY = HOST_CONSTRAINTS

def _manager(srcs, copts = [], linkopts = [], deps = []):
    paths = ["harness/" + s for s in srcs]
    return struct(srcs = paths, copts = copts, linkopts = linkopts, deps = deps)

_GYRE = ["//:gyre", "//core/relocate"]

# libgc is linked statically, as Gyre is. The others are shared libraries, called with no PLT.
_MANAGERS = {
    "glibc": _manager(["manager_malloc.c"], ["-DBENCH_GLIBC", "-fno-builtin-malloc", "-fno-plt"]),
    "gyre": _manager(["manager_gyre.c"], deps = _GYRE),
    "gyre_conditional": _manager(
        ["manager_gyre.c", "conditional_loads.c"],
        ["-DBENCH_CONDITIONAL_LOADS"],
        deps = _GYRE,
    ),
    "gyre_plain": _manager(
        ["manager_gyre.c", "plain_loads.c"],
        ["-DBENCH_PLAIN_LOADS"],
        ["-Wl,--wrap=gyre_compact_concurrently"],
        _GYRE,
    ),
    # With ivopts, gcc keeps only a pointer to before the message ring, and libgc frees the ring.
    # Gyre's header turns the same pass off.
    "libgc": _manager(["manager_libgc.c"], ["-DBENCH_LIBGC", "-fno-ivopts"], ["-l:libgc.a"]),
    "mimalloc": _manager(["manager_malloc.c"], ["-DBENCH_MIMALLOC", "-fno-plt"], ["-lmimalloc"]),
}

def managed_program(name, srcs, manager):
    """A program whose `srcs` get their memory from `manager`, through harness/manager.h."""
    chosen = _MANAGERS[manager]
    gyre_binary(
        name = name,
        srcs = srcs + chosen.srcs + native.glob(["harness/*.h", "latency/*.h", "micro/*.h"]),
        copts = chosen.copts,
        linkopts = chosen.linkopts + ["-pthread"],
        deps = chosen.deps,
        target_compatible_with = HOST_ONLY,
    )
