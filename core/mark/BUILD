load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "mark",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//core/local:__pkg__"],
    deps = ["//core/roots"],
)
