load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "life",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//barriers:__pkg__"],
    deps = ["//core/local"],
)
