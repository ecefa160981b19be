load("//tests/support:settings.bzl", "PLANS", "gyre_test_under", "stressed")
load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "scheduler",
    testonly = True,
    srcs = ["scheduler.c"],
    hdrs = ["scheduler.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/support"],
)

gyre_test_under(
    name = "fibres_test",
    srcs = [
        "fibres_test.cc",
        "pauses.c",
        "pauses.h",
    ],
    linkopts = ["-Wl,--wrap=gyre_visit_fibre_roots,--wrap=gyre_stop_world,--wrap=gyre_resume_world"],
    settings = dict(PLANS.items() + stressed({"concurrent": PLANS["concurrent"]}).items()),
    deps = [":scheduler"],
)
