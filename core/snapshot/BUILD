load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "format",
    hdrs = ["format.h"],
    visibility = [
        "//tests/snapshot:__pkg__",
        "//tools/heap:__pkg__",
    ],
)

gyre_library(
    name = "snapshot",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["format.h"],
    ),
    visibility = ["//core:__pkg__"],
    deps = [
        ":format",
        "//core/plans",
        "@libunwind//:unwind",
    ],
)
