load("//tests/support:settings.bzl", "PLANS")
load("//tools/build:defs.bzl", "gyre_binary", "gyre_library")

gyre_library(
    name = "checks",
    testonly = True,
    hdrs = ["subject.h"],
    deps = ["//tests/support"],
)

gyre_binary(
    name = "subject",
    testonly = True,
    srcs = [
        "backtraces.c",
        "cxx_types.cc",
        "files.c",
        "growth.c",
        "roots.c",
        "subject.c",
        "types.c",
    ],
    deps = [":checks"],
)

gyre_binary(
    name = "libgc_subject",
    testonly = True,
    srcs = [
        "libgc_subject.c",
        "//:libgc.so.1",
    ],
)

# Every later release must read these, so they are never written again.
FIXTURES = glob(["testdata/*.heap"])

SCRIPT_DATA = [
    "common.sh",
    ":subject",
    "//tools/heap:gyre-heap",
]

[
    sh_test(
        name = "snapshot_test_" + plan,
        size = "small",
        srcs = ["snapshot_test.sh"],
        data = SCRIPT_DATA,
        env = env,
    )
    for plan, env in PLANS.items()
]

sh_test(
    name = "tool_test",
    size = "small",
    srcs = ["tool_test.sh"],
    data = SCRIPT_DATA + FIXTURES + [":libgc_subject"],
)

gyre_library(
    name = "reader_cases",
    testonly = True,
    srcs = ["reader_test.c"],
    deps = [
        ":checks",
        "//tools/heap:analysis",
    ],
)

cc_test(
    name = "reader_test",
    size = "small",
    args = ["$(location %s)" % file for file in FIXTURES],
    data = FIXTURES,
    linkstatic = True,
    deps = [":reader_cases"],
)
