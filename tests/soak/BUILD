load("//tests/support:settings.bzl", "PLANS", "gyre_test_under")

gyre_test_under(
    name = "soak",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    data = ["//tests/process:libplugin.so"],
    settings = PLANS,
    deps = [
        "//tests/fibres:scheduler",
        "//tests/process:injection",
        "//tests/process:scenario",
    ],
)
