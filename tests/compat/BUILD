load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:defs.bzl", "gyre_binary", "gyre_library")
load("//tests/support:settings.bzl", "PLANS")

gyre_library(
    name = "runtime_cases",
    testonly = True,
    srcs = ["runtime_test.c"],
    deps = ["//tests/support"],
)

[
    cc_test(
        name = "runtime_test_" + plan,
        size = "small",
        env = env,
        linkstatic = True,
        deps = [":runtime_cases"],
    )
    for plan, env in PLANS.items()
]

# The rest needs Debian's headers, libraries or programs, which are installed for the host alone.

filegroup(
    name = "programs",
    srcs = glob(["programs/*"]),
    visibility = ["//bench:__pkg__"],
)

# It is built for libgc and knows nothing of Gyre, as any other program.
gyre_binary(
    name = "client",
    testonly = True,
    srcs = glob(["client/*"]),
    linkopts = [
        "-lgc",
        "-pthread",
    ],
    target_compatible_with = HOST_CONSTRAINTS,
    visibility = ["//tests/monitoring:__pkg__"],
)

sh_test(
    name = "client_test",
    size = "small",
    srcs = ["client_test.sh"],
    data = [
        "imports.txt",
        ":client",
        "//:libgc.so.1",
    ],
    target_compatible_with = HOST_CONSTRAINTS,
)

[
    sh_test(
        name = program + "_test",
        size = "small",
        srcs = ["program_test.sh"],
        args = [program],
        data = [
            ":programs",
            "//:libgc.so.1",
        ],
        tags = ["no-asan"],  # Only an instrumented program can load an instrumented library.
        target_compatible_with = HOST_CONSTRAINTS,
    )
    for program in [
        "guile",
        "guile-compiled",
        "neko",
        "nix",
        "poke",
        "w3m",
    ]
]
