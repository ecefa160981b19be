load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "headers",
    hdrs = glob(["gyre/*.h"]),
    strip_include_prefix = "/include",
    visibility = ["//:__subpackages__"],
    deps = ["//arch:public"],
)

filegroup(
    name = "files",
    srcs = glob(["gyre/*.h"]),
    visibility = ["//:__subpackages__"],
)
