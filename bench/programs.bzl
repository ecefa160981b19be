"""The programs that the benchmark's driver runs."""

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:defs.bzl", "gyre_binary")

# Emulated times mean nothing, and the other managers are installed for the host alone.
HOST_ONLY = HOST_CONSTRAINTS

def workload_program(name, srcs, linkopts = [], **kwargs):
    """A program that runs any one of the workloads in `srcs`, on one memory manager."""
    gyre_binary(
        name = name,
        srcs = srcs + ["harness/main.c"] + native.glob(["harness/*.h", "latency/*.h", "micro/*.h"]),
        linkopts = linkopts + ["-pthread"],
        target_compatible_with = HOST_ONLY,
        **kwargs
    )
