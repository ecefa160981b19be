load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "support",
    testonly = True,
    srcs = ["support.c"],
    hdrs = ["support.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//:gyre"],
)
