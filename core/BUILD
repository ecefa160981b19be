load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "gyre",
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//core/alloc",
        "//core/monitor",
        "//core/plans",
        "//core/snapshot",
    ],
)
