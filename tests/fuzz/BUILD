load("@gyre_ports//:ports.bzl", "PORTS")
load("//tests/support:settings.bzl", "PLANS", "stressed")
load(":fuzzer.bzl", "HOST_WITH_CLANG", "fuzzer", "fuzzer_run")

genrule(
    name = "libfuzzer",
    outs = ["libfuzzer.a"],
    cmd = "cp $$(clang-22 -print-file-name=libclang_rt.fuzzer-$$(uname -m).a) $@",
    target_compatible_with = HOST_WITH_CLANG,
)

fuzzer(
    name = "api",
    srcs = [
        "api.c",
        "model.c",
        "model.h",
    ],
    deps = ["//tests/support"],
)

API_SETTINGS = {plan: dict(env, GYRE_VERIFY = "1") for plan, env in PLANS.items()}

API_SETTINGS.update(stressed({plan: PLANS[plan] for plan in [
    "concurrent",
    "generational",
]}))

# GYRE_VERIFY sends every store down the slow path, so one run goes without it.
API_SETTINGS.update(inline = PLANS["concurrent"])

[
    fuzzer_run(
        name = "api_" + key,
        env = env,
        input_bytes = 2048,
        program = "api",
        runs = 60,
    )
    for key, env in API_SETTINGS.items()
]

[
    fuzzer(
        name = port.name + "_decoder",
        srcs = [
            "decoder.c",
            "//arch/%s:decoder" % port.name,
        ],
        includes = ["//arch"],
    )
    for port in PORTS
]

[
    fuzzer_run(
        name = "decoder_" + port.name,
        env = {
            "PORT_" + key.upper(): getattr(port, key)
            for key in [
                "triple",
                "registers",
                "llvm_target",
                "llvm_features",
                "llvm_prefixes",
            ]
        },
        input_bytes = 15,
        program = port.name + "_decoder",
        runs = 200000,
    )
    for port in PORTS
]
