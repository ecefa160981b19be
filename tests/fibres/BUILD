load("//tests/support:settings.bzl", "PLANS", "gyre_test_under", "stressed")

gyre_test_under(
    name = "fibres_test",
    srcs = [
        "fibres_test.cc",
        "scheduler.c",
        "scheduler.h",
    ],
    settings = dict(PLANS.items() + stressed({"concurrent": PLANS["concurrent"]}).items()),
)
