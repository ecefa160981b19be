# Gyre under sanitizers, debuggers and the dynamic loader, on the host.

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:defs.bzl", "gyre_binary", "gyre_test")

# In every config but one, the library is not instrumented, as for a user.
gyre_test(
    name = "asan_test",
    srcs = ["asan.c"],
    copts = ["-fsanitize=address,undefined"],
    env = {"ASAN_OPTIONS": "detect_stack_use_after_return=1:abort_on_error=1:handle_segv=1"},
    linkopts = ["-fsanitize=address,undefined"],
    target_compatible_with = HOST_CONSTRAINTS,
    deps = ["//tests/api:fixtures"],
)

config_setting(
    name = "tsan",
    values = {"copt": "-DGYRE_CHECK_RACES"},
)

gyre_test(
    name = "races_test",
    srcs = ["races.c"],
    # A new process for each case: ThreadSanitizer does not see a forked child reset Gyre's locks.
    args = ["--gtest_death_test_style=threadsafe"],
    linkopts = ["-Wl,--wrap=gyre_wait"],
    tags = ["tsan"],
    target_compatible_with = select({
        ":tsan": [],
        "//conditions:default": ["@platforms//os:none"],
    }),
    deps = [
        "//core/threads",
        "//tests/api:fixtures",
    ],
)

gyre_binary(
    name = "subject",
    testonly = True,
    srcs = ["subject.c"],
    target_compatible_with = HOST_CONSTRAINTS,
    deps = [
        "//tests/api:fixtures",
        "//tests/fibres:scheduler",
    ],
)

[
    sh_test(
        name = tool + "_test",
        srcs = [tool + "_test.sh"],
        data = [
            "common.sh",
            ":subject",
        ] + data,
        tags = ["no-asan"],  # Neither Valgrind nor a traced leak check can run.
        target_compatible_with = HOST_CONSTRAINTS,
    )
    for tool, data in [
        ("gdb", ["//:tools/gdb/gyre.gdb"]),
        ("valgrind", []),
    ]
]

# It has its own copy of the fixtures, since their libraries would bring Gyre with them.
gyre_binary(
    name = "libplugin.so",
    testonly = True,
    srcs = [
        "plugin.c",
        "plugin.h",
        "//:libgyre.so",
        "//tests/api:cases.h",
        "//tests/api:fixtures.c",
        "//tests/api:fixtures.h",
        "//tests/support:support.c",
        "//tests/support:support.h",
    ],
    linkshared = True,
    target_compatible_with = HOST_CONSTRAINTS,
    deps = ["//include:headers"],
)

[
    gyre_test(
        name = name,
        srcs = [
            "dlopen.c",
            "plugin.h",
        ],
        data = [
            ":libplugin.so",
            "//:libgyre.so",
        ],
        env = env,
        linkopts = ["-rdynamic"],  # For the plugin's checks.
        tags = tags,
        target_compatible_with = HOST_CONSTRAINTS,
        deps = ["//tests/api:cases"],
    )
    for name, env, tags in [
        ("dlopen_test", {}, []),
        # AddressSanitizer's library must come first.
        ("preload_test", {"LD_PRELOAD": "./libgyre.so"}, ["no-asan"]),
    ]
]
