load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "barriers",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core/alloc:__pkg__",
        "//core/plans:__pkg__",
    ],
    deps = [
        "//core/life",
        "//core/relocate",
    ],
)
