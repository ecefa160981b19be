load("//tools/build:defs.bzl", "gyre_shared_library")

package(default_visibility = ["//visibility:public"])

exports_files([
    "LICENSE",
    "docs/barriers.md",
    "docs/getting-started.md",
    "tools/gdb/gyre.gdb",
])

filegroup(
    name = "manual",
    srcs = [
        "CHANGELOG.md",
        "README.md",
    ] + glob(["docs/**"]),
)

# An alias, because a cc_library of this name would claim the file name libgyre.so.
alias(
    name = "gyre",
    actual = "//core:gyre",
)

# For use where it is built. //packaging has the versioned one.
gyre_shared_library(
    name = "libgyre.so",
    deps = [":gyre"],
)

# Gyre, with libgc's interface; see docs/libgc.md.
gyre_shared_library(
    name = "libgc.so.1",
    # It reaches its own wrappers even when it is behind libc.
    linkopts = ["-Wl,-Bsymbolic-functions"],
    deps = ["//compat"],
)
