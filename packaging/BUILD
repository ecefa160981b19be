# What is installed, as a tarball and as a Debian package.

load("//tools/build:defs.bzl", "gyre_shared_library")
load(":rules.bzl", "package_file", "static_library")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(["install.sh"])

VERSION = "0.1.0"

# Programs compile the fast paths in, so raise this with any change to what those touch.
SONAME = "libgyre.so.0"

SHARED_LIBRARY = "libgyre.so." + VERSION

gyre_shared_library(
    name = SHARED_LIBRARY,
    soname = SONAME,
    deps = ["//:gyre"],
)

static_library(
    name = "static",
    out = "libgyre.a",
    exports_of = SHARED_LIBRARY,
    library = "//:gyre",
)

[
    package_file(
        name = format,
        # What goes in each directory under the prefix. NAME.in is a template for NAME.
        contents = {
            "//tools/heap:gyre-heap": "bin",
            "//include:headers": "include/gyre",
            SHARED_LIBRARY: "lib",
            "libgyre.a": "lib",
            "gyre-config.cmake.in": "lib/cmake/gyre",
            "gyre-config-version.cmake.in": "lib/cmake/gyre",
            "//:libgc.so.1": "lib/gyre",
            "gyre.pc.in": "lib/pkgconfig",
            "//:LICENSE": "share/doc/gyre",
            "@libunwind//:COPYING": "share/doc/gyre/libunwind",
            "//:tools/gdb/gyre.gdb": "share/gyre",
        },
        format = format,
        manual = "//:manual",
        soname = SONAME,
        version = VERSION,
    )
    for format in [
        "deb",
        "tarball",
    ]
]
