load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "compat",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    # The prototypes are in each program's own gc.h.
    copts = ["-Wno-missing-prototypes"],
    visibility = ["//:__pkg__"],
    deps = ["//:gyre"],
)
