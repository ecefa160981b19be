# The public interface, under each plan to which a part of it applies.

load("//tools/build:compilers.bzl", "target_gcc")
load("//tools/build:defs.bzl", "for_port", "gyre_library", "gyre_test")
load(":headers.bzl", "headers_of")

exports_files([
    "cases.h",
    "fixtures.c",
    "fixtures.h",
])

gyre_library(
    name = "cases",
    testonly = True,
    srcs = ["cases.cc"],
    hdrs = ["cases.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//include:headers",
        "@googletest//:gtest",
    ],
)

gyre_library(
    name = "fixtures",
    testonly = True,
    srcs = ["fixtures.c"],
    hdrs = ["fixtures.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":cases",
        "//tests/support",
    ],
)

gyre_test(
    name = "api_test",
    srcs = [
        "allocation.c",
        "errors.c",
        "macros.c",
        "references.c",
        "roots.c",
    ],
    deps = [
        ":fixtures",
        "//arch:test_support",
    ],
)

headers_of(
    name = "headers",
    library = "//include:headers",
)

sh_test(
    name = "compile_test",
    srcs = ["compile_test.sh"],
    args = for_port("{triple}") + target_gcc(),
    data = [
        "testdata/usage.c",
        ":headers",
    ],
)

cc_test(
    name = "shared_library_test",
    size = "small",
    srcs = [
        "shared_library_test.c",
        "//:libgyre.so",
    ],
    linkstatic = True,
    deps = ["//include:headers"],
)
