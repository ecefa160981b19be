"""The targets of one port, from the files in its directory."""

load("//tools/build:defs.bzl", "gyre_library")

def gyre_port(name):
    """Declares :public, :port, :test_support and :decoder. `name` is the directory's name."""
    common = {
        "target_compatible_with": ["@platforms//cpu:" + name],
        "visibility": ["//arch:__pkg__"],
    }
    gyre_library(
        name = "public",
        hdrs = ["include/gyre/port.h"],
        strip_include_prefix = "include",
        **common
    )
    gyre_library(
        name = "port",
        srcs = native.glob(["*.c", "*.h", "*.S"], allow_empty = True),
        deps = ["//arch:interface"],
        **common
    )
    gyre_library(
        name = "test_support",
        srcs = native.glob(["test_support/*"]),
        deps = ["//arch:test_support_interface"],
        testonly = True,
        **common
    )

    # It is plain C, so the fuzzer compiles it for any host.
    native.filegroup(name = "decoder", srcs = ["decode.c"], visibility = ["//tests/fuzz:__pkg__"])
