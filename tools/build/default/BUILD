load("//tools/build:toolchain.bzl", "toolchains_for_all_ports")

toolchains_for_all_ports()
