# The packages, as a user meets them. ci/test runs from_git.sh.

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:compilers.bzl", "target_gcc")
load("//tools/build:defs.bzl", "for_port")

COMMON = [
    "common.sh",
    "//:docs/getting-started.md",
    "//packaging:tarball",
    "//tests/docs:blocks.sh",
]

sh_test(
    name = "package_test",
    srcs = ["package_test.sh"],
    args = for_port("{triple}") + target_gcc() + [
        "$(rootpath //packaging:tarball)",
        "$(rootpath //packaging:deb)",
    ],
    data = COMMON + [
        "testdata/static_link.cc",
        "//packaging:deb",
    ],
    tags = ["no-asan"],
)

sh_test(
    name = "installer_test",
    srcs = ["installer_test.sh"],
    args = [
        "packaging/install.sh",
        "$(rootpath //packaging:tarball)",
    ],
    data = COMMON + ["//packaging:install.sh"],
    tags = ["no-asan"],
    target_compatible_with = HOST_CONSTRAINTS,
)

sh_test(
    name = "flags_test",
    srcs = ["flags_test.sh"],
    args = ["$(rootpath //packaging:tarball)"],
    data = COMMON + ["testdata/joined_thread.c"],
    tags = ["no-asan"],
    target_compatible_with = HOST_CONSTRAINTS,
)
