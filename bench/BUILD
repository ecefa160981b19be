load("//tools/build:defs.bzl", "gyre_binary")
load(":programs.bzl", "HOST_ONLY", "workload_program")

# Workloads that nobody would free by hand.
COLLECTED = ["throughput/persistent_map.c"]

THROUGHPUT = glob(["throughput/*.c"])

EVERYWHERE = glob(
    ["throughput/*.c"],
    exclude = COLLECTED,
)

workload_program(
    name = "on_gyre",
    srcs = ["harness/manager_gyre.c"] + EVERYWHERE + COLLECTED,
    deps = [
        "//:gyre",
        "//core/relocate",
    ],
)

workload_program(
    name = "on_gyre_plain",
    srcs = [
        "harness/manager_gyre.c",
        "harness/plain_loads.c",
    ] + THROUGHPUT,
    copts = ["-DBENCH_PLAIN_LOADS"],
    linkopts = ["-Wl,--wrap=gyre_compact_concurrently"],
    deps = [
        "//:gyre",
        "//core/relocate",
    ],
)

workload_program(
    name = "on_gyre_conditional",
    srcs = [
        "harness/conditional_loads.c",
        "harness/manager_gyre.c",
    ] + THROUGHPUT,
    copts = ["-DBENCH_CONDITIONAL_LOADS"],
    deps = [
        "//:gyre",
        "//core/relocate",
    ],
)

workload_program(
    name = "on_libgc",
    srcs = ["harness/manager_libgc.c"] + EVERYWHERE + COLLECTED,
    copts = ["-DBENCH_LIBGC"],
    linkopts = ["-l:libgc.a"],  # Static, as Gyre is.
)

workload_program(
    name = "on_glibc",
    srcs = ["harness/manager_malloc.c"] + EVERYWHERE,
    copts = [
        "-DBENCH_GLIBC",
        "-fno-builtin-malloc",
    ],
)

workload_program(
    name = "on_mimalloc",
    srcs = ["harness/manager_malloc.c"] + EVERYWHERE,
    copts = ["-DBENCH_MIMALLOC"],
    linkopts = ["-lmimalloc"],
)

gyre_binary(
    name = "bench",
    srcs = glob(["driver/*"]) + ["harness/common.h"],
    data = [
        ":on_glibc",
        ":on_gyre",
        ":on_gyre_conditional",
        ":on_gyre_plain",
        ":on_libgc",
        ":on_mimalloc",
    ],
    linkopts = ["-lm"],
    target_compatible_with = HOST_ONLY,
)

sh_test(
    name = "smoke_test",
    srcs = ["smoke_test.sh"],
    data = [":bench"],
    target_compatible_with = HOST_ONLY,
)
