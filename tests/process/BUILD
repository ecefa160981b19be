load("//tools/build:defs.bzl", "gyre_binary", "gyre_library", "gyre_test")

package(default_visibility = ["//tests:__subpackages__"])

gyre_library(
    name = "injection",
    testonly = True,
    srcs = ["injection.c"],
    hdrs = ["injection.h"],
)

gyre_library(
    name = "scenario",
    testonly = True,
    srcs = [
        "scenario.cc",
        "workload.c",
    ],
    hdrs = [
        "scenario.h",
        "workload.h",
    ],
    linkopts = ["-Wl,--wrap=gyre_move_batch"],
    deps = [
        "//tests/support",
        "@googletest//:gtest",
    ],
)

gyre_test(
    name = "signals_test",
    srcs = [
        "handlers.c",
        "sleeps.c",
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
        "processes.c",
        "threads.c",
    ],
    data = [":libplugin.so"],
    deps = [":scenario"],
)

gyre_test(
    name = "resources_test",
    srcs = [
        "failures.c",
        "limits.c",
        "sizes.c",
    ],
    deps = [
        ":injection",
        ":scenario",
    ],
)

gyre_test(
    name = "full_sizes_test",
    srcs = ["sizes.c"],
    local_defines = ["FULL_SIZE"],
    tags = ["manual"],
    deps = [":scenario"],
)
