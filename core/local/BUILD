load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "local",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core/life:__pkg__",
        "//core/relocate:__pkg__",
        "//tests/graph:__pkg__",
    ],
    deps = ["//core/mark"],
)
