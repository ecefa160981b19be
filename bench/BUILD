load("//tools/build:defs.bzl", "gyre_binary")
load(":programs.bzl", "HOST_ONLY", "managed_program")

THROUGHPUT = glob(["throughput/*.c"])

# Workloads that need Gyre's own interface.
GYRE_ONLY = [
    "latency/fibres.c",
    "latency/weak_fields.c",
    "micro/barriers.c",
    "micro/calls.c",
    "micro/ring_faults.c",
]

# Workloads that make no sense with freeing by hand.
COLLECTED = [
    "latency/compaction.c",
    "throughput/persistent_map.c",
    "throughput/rope.c",
]

EVERYWHERE = glob(
    [
        "latency/*.c",
        "micro/*.c",
        "throughput/*.c",
    ],
    exclude = GYRE_ONLY + COLLECTED + ["micro/start_up.c"],
)

WORKLOADS = {
    "glibc": EVERYWHERE,
    "gyre": EVERYWHERE + COLLECTED + GYRE_ONLY,
    "gyre_conditional": THROUGHPUT,
    "gyre_plain": THROUGHPUT,
    "libgc": EVERYWHERE + COLLECTED,
    "mimalloc": EVERYWHERE,
}

# For example: bazel run -c opt //bench:on_gyre -- binary-trees large 2
[
    managed_program(
        name = "on_" + manager,
        srcs = ["harness/main.c"] + workloads,
        manager = manager,
    )
    for manager, workloads in WORKLOADS.items()
]

STARTED = [
    "glibc",
    "gyre",
    "libgc",
]

[
    managed_program(
        name = "start_" + manager,
        srcs = ["micro/start_up.c"],
        manager = manager,
    )
    for manager in STARTED
]

gyre_binary(
    name = "malloc_loop",
    srcs = ["drop_in/malloc_loop.c"],
    linkopts = ["-lgc"],
    target_compatible_with = HOST_ONLY,
)

sh_binary(
    name = "on_either_libgc",
    srcs = ["drop_in/run.sh"],
    data = [
        ":malloc_loop",
        "//:libgc.so.1",
        "//tests/compat:programs",
    ],
    target_compatible_with = HOST_ONLY,
)

gyre_binary(
    name = "bench",
    srcs = glob(["driver/*"]) + ["harness/common.h"],
    data = [
        ":on_either_libgc",
        "//examples/scheme",
        "//examples/scheme:programs",
        "//examples/scheme:scheme_libgc",
    ] + [":on_" + m for m in WORKLOADS] + [":start_" + m for m in STARTED],
    linkopts = ["-lm"],
    target_compatible_with = HOST_ONLY,
)

sh_test(
    name = "smoke_test",
    size = "small",
    srcs = ["smoke_test.sh"],
    data = [":bench"],
    target_compatible_with = HOST_ONLY,
)
