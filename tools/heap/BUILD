load("//tools/build:defs.bzl", "gyre_binary", "gyre_library")

gyre_library(
    name = "analysis",
    srcs = glob(
        ["*.c"],
        exclude = ["main.c"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//tests/snapshot:__pkg__"],
    deps = ["//core/snapshot:format"],
)

# Reads heap snapshots; see docs/snapshots.md.
gyre_binary(
    name = "gyre-heap",
    srcs = ["main.c"],
    visibility = ["//visibility:public"],
    deps = [":analysis"],
)
