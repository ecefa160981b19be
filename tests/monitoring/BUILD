# Statistics, the callback for each cycle, GYRE_LOG and GYRE_TRACE.

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:defs.bzl", "gyre_binary", "gyre_test")

gyre_test(
    name = "statistics_test",
    srcs = [
        "callback.c",
        "growth.h",
        "statistics.c",
    ],
    deps = ["//tests/api:fixtures"],
)

gyre_binary(
    name = "subject",
    testonly = True,
    srcs = [
        "growth.h",
        "subject.c",
    ],
    deps = ["//tests/api:fixtures"],
)

[
    sh_test(
        name = name + "_test",
        srcs = [name + "_test.sh"],
        data = [
            "common.sh",
            ":subject",
        ],
    )
    for name in [
        "log",
        "trace",
    ]
]

sh_test(
    name = "libgc_test",
    size = "small",
    srcs = ["libgc_test.sh"],
    data = [
        "common.sh",
        "//:libgc.so.1",
        "//tests/compat:client",
    ],
    target_compatible_with = HOST_CONSTRAINTS,
)
