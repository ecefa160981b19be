load("//tools/build:defs.bzl", "gyre_library")

exports_files([
    "support.c",
    "support.h",
])

gyre_library(
    name = "support",
    testonly = True,
    srcs = ["support.c"],
    hdrs = ["support.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//:gyre"],
)
