load("@local_config_platform//:constraints.bzl", "HOST_CONSTRAINTS")
load("//tests/support:settings.bzl", "PLANS", "stressed")

filegroup(
    name = "inputs",
    srcs = ["common.sh"] + glob([
        "*.scm",
        "expected/*.txt",
    ]) + ["//examples/scheme:programs"],
)

# The other builds choose their own plan.
OTHER_BUILDS = {
    "stage1": "conservative",
    "stage2": "generational",
    "libgc": "libgc",
}

# Each run is a script, a name, a binary, the plan to expect and an environment.
RUNS = [
    (script, name, "scheme", env["GYRE_PLAN"], env)
    for script, settings in [
        ("programs", PLANS),
        ("programs", stressed(PLANS)),
        ("collector", PLANS),
    ]
    for name, env in settings.items()
] + [
    (script, build, "scheme_" + build, plan, {})
    for script in ("programs", "collector")
    for build, plan in OTHER_BUILDS.items()
] + [
    ("programs", name, "scheme_" + stage, OTHER_BUILDS[stage], env)
    for stage in ("stage1", "stage2")
    for name, env in stressed({stage: {}}).items()
] + [("errors", "concurrent", "scheme", "concurrent", {})]

# An emulator has time for one run of the programs under each plan: the one that moves the most.
HOST_ONLY = [
    "programs_concurrent",
    "programs_conservative_stress",
    "programs_generational",
]

[
    sh_test(
        name = "%s_%s" % (script, name),
        srcs = [script + "_test.sh"],
        args = [
            "$(rootpath //examples/scheme:%s)" % binary,
            plan,
        ],
        data = [
            ":inputs",
            "//examples/scheme:" + binary,
        ],
        env = env,
        target_compatible_with = HOST_CONSTRAINTS if script + "_" + name in HOST_ONLY else [],
    )
    for script, name, binary, plan, env in RUNS
]

sh_test(
    name = "guile",
    srcs = ["guile_test.sh"],
    data = [":inputs"],
    target_compatible_with = HOST_CONSTRAINTS,
)
