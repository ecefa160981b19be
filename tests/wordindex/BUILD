load("//tests/support:settings.bzl", "PLANS", "gyre_test_under", "stressed")

gyre_test_under(
    name = "wordindex_test",
    srcs = ["wordindex_test.cc"],
    data = ["//examples/wordindex"],
    settings = dict(PLANS.items() + stressed(PLANS).items()),
)
