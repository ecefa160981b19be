# The manual's samples run, and it has every public name.

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")

exports_files(
    ["blocks.sh"],
    visibility = ["//tests/install:__pkg__"],
)

sh_test(
    name = "samples_test",
    srcs = ["samples_test.sh"],
    args = ["$(rootpath //packaging:tarball)"],
    data = glob(["testdata/*"]) + [
        "blocks.sh",
        "//:manual",
        "//examples/scheme:headers",
        "//packaging:tarball",
    ],
    tags = ["no-asan"],
    target_compatible_with = HOST_CONSTRAINTS,
)

sh_test(
    name = "names_test",
    size = "small",
    srcs = ["names_test.sh"],
    data = [
        "//:manual",
        "//include:files",
    ],
    target_compatible_with = HOST_CONSTRAINTS,
)
