load("//tools/build:defs.bzl", "gyre_binary")

gyre_binary(
    name = "wordindex",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//tests/wordindex:__pkg__"],
    deps = ["//:gyre"],
)
