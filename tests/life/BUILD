load("//tests/support:settings.bzl", "PLANS", "gyre_test_under", "stressed")
load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "objects",
    testonly = True,
    srcs = [
        "gate.c",
        "objects.c",
    ],
    hdrs = [
        "fixture.h",
        "gate.h",
        "objects.h",
    ],
    deps = [
        "//tests/support",
        "@googletest//:gtest",
    ],
)

MANUAL = {name + "_manual": dict(env, TEST_MANUAL_FINALIZERS = "1") for name, env in PLANS.items()}

gyre_test_under(
    name = "life_test",
    srcs = [
        "finalizer_test.cc",
        "local_test.cc",
        "weak_test.cc",
        "wholesale_test.cc",
    ],
    settings = dict(PLANS.items() + stressed(PLANS).items() + MANUAL.items()),
    tags = ["tsan"],
    deps = [":objects"],
)

# A process of its own, because one invalid reference makes GYRE_VERIFY lenient from then on.
gyre_test_under(
    name = "validation_test",
    srcs = ["validation_test.cc"],
    settings = dict(
        PLANS.items() + stressed(PLANS).items(),
        concurrent_verify = {"GYRE_VERIFY": "1"},
    ),
    deps = [":objects"],
)

gyre_test_under(
    name = "scale_test",
    srcs = ["scale_test.cc"],
    settings = PLANS,
    deps = [":objects"],
)
