package(default_visibility = ["//visibility:public"])

exports_files([
    "LICENSE",
    "docs/barriers.md",
])

# An alias, because a cc_library of this name would claim the file name libgyre.so.
alias(
    name = "gyre",
    actual = "//core:gyre",
)

SHARED_LINKOPTS = [
    "-Wl,-z,defs",
    "-Wl,-z,now",  # Signal handlers must not enter the dynamic linker.
    "-Wl,-z,nodelete",  # Threads and handlers outlive dlclose.
    "-Wl,--exclude-libs,libunwind.a:libunwind.pic.a",
]

cc_binary(
    name = "libgyre.so",
    linkopts = SHARED_LINKOPTS + ["-Wl,-soname,libgyre.so"],
    linkshared = True,
    deps = [":gyre"],
)

# Gyre, with libgc's interface; see docs/libgc.md.
cc_binary(
    name = "libgc.so.1",
    linkopts = SHARED_LINKOPTS + [
        "-Wl,-soname,libgc.so.1",
        "-Wl,-Bsymbolic-functions",  # It reaches its own wrappers even when it is behind libc.
    ],
    linkshared = True,
    deps = ["//compat"],
)
