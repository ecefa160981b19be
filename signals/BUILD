load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "signals",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    copts = ["-fexceptions"],
    visibility = ["//core/relocate:__pkg__"],
    deps = ["//core/threads"],
)
