load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "relocate",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//barriers:__pkg__",
        "//bench:__pkg__",
    ],
    deps = [
        "//core/local",
        "//signals",
    ],
)
