load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "threads",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core/roots:__pkg__",
        "//signals:__pkg__",
        "//tests/barriers:__pkg__",
        "//tests/promises:__pkg__",
        "//tests/tools:__pkg__",
    ],
    deps = ["//core/heap"],
)
