load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "roots",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//core/mark:__pkg__"],
    deps = ["//core/threads"],
)
