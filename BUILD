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

cc_binary(
    name = "libgyre.so",
    linkopts = [
        "-Wl,-soname,libgyre.so",
        "-Wl,-z,defs",
        "-Wl,-z,now",  # Signal handlers must not enter the dynamic linker.
        "-Wl,-z,nodelete",  # Threads and handlers outlive dlclose.
        "-Wl,--exclude-libs,libunwind.a:libunwind.pic.a",
    ],
    linkshared = True,
    deps = [":gyre"],
)
