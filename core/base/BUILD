load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "base",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//core/heap:__pkg__"],
    deps = [
        "//arch",
        "//include:headers",
        "@libunwind//:unwind",
    ],
)
