"""libFuzzer programs and their short runs, on the host, whichever compiler builds the library."""

load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tools/build:compilers.bzl", "HAVE_CLANG")
load("//tools/build:variants.bzl", "gyre_variant_object")

HOST_WITH_CLANG = HOST_CONSTRAINTS if HAVE_CLANG else ["@platforms//os:none"]

def fuzzer(name, srcs, includes = [], deps = []):
    """A program of `srcs`, which clang instruments. Of `includes`, it takes only the headers."""
    gyre_variant_object(
        name = name + "_object",
        variant = "clang_O2",
        srcs = srcs + ["fuzzer.h", "mutator.c"],
        deps = includes + deps,
        copts = ["-fPIE", "-g", "-fsanitize=fuzzer-no-link", "-fno-sanitize-link-runtime"],
        target_compatible_with = HOST_WITH_CLANG,
    )
    native.cc_binary(
        name = name,
        testonly = True,
        srcs = [name + "_object.o", "libfuzzer.a"],
        linkopts = ["-pthread", "-lstdc++", "-lm"],
        target_compatible_with = HOST_WITH_CLANG,
        deps = deps,
    )

def fuzzer_run(name, program, runs, input_bytes, env):
    """A test that gives `program` `runs` inputs, from a fixed seed."""
    native.sh_test(
        name = name,
        srcs = ["run.sh"],
        args = ["$(location %s)" % program, "-seed=1", "-runs=%d" % runs, "-max_len=%d" % input_bytes],
        data = [program],
        env = env,
        target_compatible_with = HOST_WITH_CLANG,
    )
