# The conformance suite: any port must pass it. No file here knows an ISA.

load("//tools/build:defs.bzl", "gyre_library", "gyre_test")
load("//tools/build:variants.bzl", "VARIANTS", "gyre_variant_object", "gyre_variant_test")
load(":disassembly.bzl", "disassembly")

gyre_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.cc"],
    hdrs = ["harness.h"],
    deps = ["//arch:test_support"],
)

gyre_test(
    name = "registers_test",
    size = "small",
    srcs = [
        "bytes_test.cc",
        "registers_test.cc",
    ],
    deps = [":harness"],
)

gyre_variant_test(
    name = "barrier_test",
    size = "small",
    srcs = ["barrier_test.cc"],
    variant_srcs = [
        "barrier.c",
        "barrier.h",
    ],
    deps = [":harness"],
)

CODE_MODELS = [
    "PIC",
    "no-pic",
]

[
    gyre_variant_object(
        name = "barrier_%s_%s" % (variant, model),
        srcs = [
            "barrier.c",
            "barrier.h",
        ],
        # Programs include <gyre/port.h> under their own warning flags.
        copts = [
            "-f" + model,
            "-Wconversion",
            "-Wpedantic",
            "-Wshadow",
        ],
        variant = variant,
        deps = ["//arch:public"],
    )
    for variant in VARIANTS
    for model in CODE_MODELS
]

disassembly(
    name = "barrier_listing",
    srcs = ["barrier_%s_%s.o" % (variant, model) for variant in VARIANTS for model in CODE_MODELS],
)

disassembly(
    name = "libc_listing",
    system_libraries = [
        "libc.so.6",
        "libm.so.6",
    ],
)

# The samples have the forms that libc lacks.
cc_binary(
    name = "samples.so",
    testonly = True,
    linkopts = ["-nostartfiles"],  # objdump would keep to the extensions that those name.
    linkshared = True,
    deps = ["//arch:test_support"],
)

disassembly(
    name = "samples_listing",
    srcs = ["samples.so"],
)

gyre_test(
    name = "disassembly_test",
    size = "small",
    srcs = [
        "disassembly_test.cc",
        "listing.c",
        "listing.h",
    ],
    data = [
        "barrier_listing",
        "libc_listing",
        "samples_listing",
    ],
    deps = [":harness"],
)
