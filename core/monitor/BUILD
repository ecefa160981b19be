load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "monitor",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//core:__pkg__"],
    deps = ["//core/plans"],
)
