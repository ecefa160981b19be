"""Runs one test program under several of Gyre's settings, which hold for a whole process."""

load("//tools/build:defs.bzl", "gyre_library", "gyre_test")

PLANS = {plan: {"GYRE_PLAN": plan} for plan in ["concurrent", "generational", "conservative"]}

def stressed(settings):
    """The same settings, under GYRE_STRESS and GYRE_VERIFY."""
    return {name + "_stress": dict(env, GYRE_STRESS = "1", GYRE_VERIFY = "1") for name, env in settings.items()}

def gyre_test_under(name, settings, srcs, deps = [], copts = [], **kwargs):
    """Compiles `srcs` once, and makes NAME_KEY for each environment in `settings`, and the suite NAME."""
    gyre_library(
        name = name + "_cases",
        testonly = True,
        srcs = srcs,
        copts = copts,
        deps = deps + ["//tests/support", "@googletest//:gtest_main"],
    )
    for key, env in settings.items():
        gyre_test(name = name + "_" + key, env = env, deps = [name + "_cases"], **kwargs)
    native.test_suite(name = name, tests = [name + "_" + key for key in settings])
