load("//tools/build:defs.bzl", "gyre_binary")

gyre_binary(
    name = "subject",
    testonly = True,
    srcs = [
        "cxx_types.cc",
        "files.c",
        "growth.c",
        "roots.c",
        "subject.c",
        "subject.h",
        "types.c",
    ],
    deps = ["//tests/support"],
)
