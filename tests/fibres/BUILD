load("//tests/support:settings.bzl", "PLANS", "gyre_test_under", "stressed")
load("//tools/build:defs.bzl", "gyre_library")

gyre_library(
    name = "scheduler",
    testonly = True,
    srcs = ["scheduler.c"],
    hdrs = ["scheduler.h"],
    visibility = ["//tests/soak:__pkg__"],
    deps = ["//tests/support"],
)

gyre_test_under(
    name = "fibres_test",
    srcs = ["fibres_test.cc"],
    settings = dict(PLANS.items() + stressed({"concurrent": PLANS["concurrent"]}).items()),
    deps = [":scheduler"],
)
