load("//tools/build:defs.bzl", "gyre_test")

gyre_test(
    name = "barriers",
    srcs = glob([
        "*.c",
        "*.cc",
        "*.h",
    ]),
    data = ["//:docs/barriers.md"],
    deps = [
        "//arch:test_support",
        "//core/threads",
        "//tests/support",
    ],
)
