load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "heap",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//core/threads:__pkg__"],
    deps = ["//core/base"],
)
