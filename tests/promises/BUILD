# What Gyre promises, and the hazards that could break each promise.

load("//tools/build:defs.bzl", "gyre_library", "gyre_test")
load("//tools/build:variants.bzl", "gyre_variant_test")

gyre_library(
    name = "sole_pointer",
    testonly = True,
    srcs = ["sole_pointer.c"],
    hdrs = ["sole_pointer.h"],
    deps = ["//tests/api:fixtures"],
)

gyre_variant_test(
    name = "plain_pointers_test",
    srcs = [],
    variant_srcs = [
        "loops.c",
        "plain_pointers.c",
    ],
    deps = [":sole_pointer"],
)

gyre_test(
    name = "collector_test",
    srcs = [
        "collector_thread.c",
        "collector_thread.h",
        "exiting_thread.c",
        "held_marking.c",
        "many_roots.c",
        "memory_returns.c",
        "optional_compaction.c",
        "registers.c",
        "runs.c",
        "single_step.c",
        "wrong_words.c",
    ],
    # Single-stepping would stop at each byte of a memset by a string instruction.
    env = {"GLIBC_TUNABLES": "glibc.cpu.x86_rep_stosb_threshold=0x10000000"},
    linkopts = ["-Wl,--wrap=gyre_block_signals,--wrap=gyre_set_signal_mask"],
    deps = [
        "//arch:test_support",
        "//core/threads",
        "//tests/api:fixtures",
    ],
)
