load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:defs.bzl", "gyre_binary")

package(default_visibility = ["//:__subpackages__"])

INTERPRETER = glob(
    [
        "*.c",
        "*.h",
    ],
    exclude = ["binding*"],
)

ON_GYRE = INTERPRETER + [
    "binding.c",
    "binding.h",
]

gyre_binary(
    name = "scheme",
    srcs = ON_GYRE,
    linkopts = ["-lm"],
    deps = ["//:gyre"],
)

# The first two stages of docs/embedding.md. `scheme` is the third.
[
    gyre_binary(
        name = "scheme_stage%d" % stage,
        srcs = ON_GYRE,
        linkopts = ["-lm"],
        local_defines = ["SCHEME_STAGE=%d" % stage],
        target_compatible_with = HOST_CONSTRAINTS,
        deps = ["//:gyre"],
    )
    for stage in (1, 2)
]

gyre_binary(
    name = "scheme_libgc",
    srcs = INTERPRETER + [
        "binding_libgc.c",
        "binding_libgc.h",
    ],
    linkopts = [
        "-lgc",
        "-lm",
    ],
    local_defines = ["SCHEME_ON_LIBGC=1"],
    target_compatible_with = HOST_CONSTRAINTS,
)

filegroup(
    name = "programs",
    srcs = glob(["programs/**/*.scm"]),
)

filegroup(
    name = "headers",
    srcs = glob(["*.h"]),
)
