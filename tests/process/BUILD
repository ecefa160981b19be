load("//tools/build:defs.bzl", "gyre_binary", "gyre_library", "gyre_test")

package(default_visibility = ["//tests:__subpackages__"])

gyre_library(
    name = "injection",
    testonly = True,
    srcs = ["injection.c"],
    hdrs = ["injection.h"],
    linkopts = ["-Wl,--wrap=gyre_create_pthread,--wrap=gyre_block_signals"],
)

gyre_library(
    name = "scenario",
    testonly = True,
    srcs = [
        "scenario.c",
        "workload.c",
    ],
    hdrs = [
        "scenario.h",
        "workload.h",
    ],
    linkopts = ["-Wl,--wrap=gyre_move_batch"],
    deps = [
        "//tests/api:cases",
        "//tests/support",
    ],
)

gyre_test(
    name = "signals_test",
    srcs = [
        "handlers.c",
        "sleeps.c",
        "waits.c",
    ],
    deps = [":scenario"],
)

gyre_binary(
    name = "libplugin.so",
    testonly = True,
    srcs = ["plugin.c"],
    linkshared = True,
)

gyre_test(
    name = "threads_test",
    srcs = [
        "exceptions.cc",
        "libraries.c",
        "processes.c",
        "threads.c",
    ],
    data = [":libplugin.so"],
    linkopts = ["-Wl,--wrap=_dl_find_object,--wrap=pthread_mutex_clocklock"],
    deps = [":scenario"],
)

gyre_test(
    name = "resources_test",
    srcs = [
        "failures.c",
        "huge_pages.c",
        "limits.c",
        "sizes.c",
        "tables.c",
    ],
    deps = [
        ":injection",
        ":scenario",
    ],
)

gyre_test(
    name = "small_address_space_test",
    srcs = ["small_address_space.c"],
    env = {"QEMU_RESERVED_VA": "512G"},
    deps = [":scenario"],
)

gyre_test(
    name = "full_sizes_test",
    srcs = ["sizes.c"],
    local_defines = ["FULL_SIZE"],
    tags = ["manual"],
    deps = [":scenario"],
)

gyre_binary(
    name = "linked_statically",
    testonly = True,
    srcs = ["linked_statically.c"],
    linkopts = ["-static"],
    deps = ["//:gyre"],
)

sh_test(
    name = "static_test",
    size = "small",
    srcs = ["static_test.sh"],
    data = [":linked_statically"],
    tags = ["no-asan"],  # It cannot be linked statically.
)
