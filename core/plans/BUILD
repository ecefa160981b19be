load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "plans",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//core:__pkg__",
        "//core/monitor:__pkg__",
        "//core/snapshot:__pkg__",
    ],
    deps = ["//barriers"],
)
