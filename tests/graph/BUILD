load("//tests/support:settings.bzl", "PLANS", "gyre_test_under", "stressed")

gyre_test_under(
    name = "graph",
    srcs = glob([
        "*.c",
        "*.cc",
        "*.h",
    ]),
    settings = dict(PLANS.items() + stressed(PLANS).items()),
    tags = ["tsan"],
    deps = ["//core/local"],
)
