load("//tools/build:defs.bzl", "for_port", "gyre_library")

package(default_visibility = ["//:__subpackages__"])

# <gyre/port.h>: the inline sequences that programs compile in.
gyre_library(
    name = "public",
    hdrs = ["include/gyre/port_common.h"],
    strip_include_prefix = "include",
    deps = for_port("//arch/{name}:public"),
)

gyre_library(
    name = "arch",
    hdrs = ["arch.h"],
    deps = [":public"] + for_port("//arch/{name}:port"),
)

# What a port implements, apart from //arch, which depends on the port.
gyre_library(
    name = "interface",
    hdrs = [
        "access.h",
        "arch.h",
        "assembly.h",
    ],
    visibility = ["//arch:__subpackages__"],
)

gyre_library(
    name = "test_support",
    testonly = True,
    hdrs = [
        "test_mutator.h",
        "test_support.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [":arch"] + for_port("//arch/{name}:test_support"),
)

gyre_library(
    name = "test_support_interface",
    testonly = True,
    hdrs = [
        "test_mutator.h",
        "test_support.h",
        "test_tables.h",
        "test_text.h",
    ],
    visibility = ["//arch:__subpackages__"],
    deps = [
        ":arch",
        ":interface",
    ],
)
