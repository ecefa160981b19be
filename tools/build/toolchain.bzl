"""C and C++ toolchains made of Debian's compilers. Only Gyre's own workspace registers them."""

load(
    "@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl",
    "feature",
    "flag_group",
    "flag_set",
    "tool_path",
)
load("@gyre_ports//:ports.bzl", "PORTS")
load(":compilers.bzl", "compiler_command", "port_tool")

_COMPILE = ["c-compile", "c++-compile", "preprocess-assemble"]
_LINK = ["c++-link-dynamic-library", "c++-link-executable", "c++-link-nodeps-dynamic-library"]

def _flag_set(actions, flags):
    return flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])

def _config_impl(ctx):
    triple, compiler = ctx.attr.triple, ctx.attr.compiler
    command = compiler_command(compiler, triple)
    tools = {
        name: port_tool(triple, name)
        for name in ["ar", "cpp", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]
    }
    tools["gcc"] = command[0]
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "%s-%s" % (triple, compiler),
        compiler = compiler,
        host_system_name = "local",
        target_system_name = triple,
        target_cpu = triple.partition("-")[0],
        target_libc = "glibc",
        abi_version = "local",
        abi_libc_version = "local",
        tool_paths = [tool_path(name = name, path = path) for name, path in tools.items()],
        cxx_builtin_include_directories = ["/usr"],
        features = [
            feature(name = "supports_pic", enabled = True),
            feature(name = "defaults", enabled = True, flag_sets = [
                _flag_set(_COMPILE, command[1:] + ["-fasynchronous-unwind-tables"]),
                _flag_set(["c++-compile"], ["-std=c++17"]),
                _flag_set(_LINK, command[1:] + ["-Wl,-z,noexecstack"]),
            ]),
            feature(name = "dbg", flag_sets = [_flag_set(_COMPILE, ["-g"])]),
            feature(name = "opt", flag_sets = [_flag_set(_COMPILE, ["-O2", "-DNDEBUG"])]),
        ],
    )

_config = rule(
    implementation = _config_impl,
    attrs = {"compiler": attr.string(), "triple": attr.string()},
    provides = [CcToolchainConfigInfo],
)

def toolchains_for_all_ports(compiler):
    """Declares one toolchain for each port. `compiler` is "gcc" or "clang"."""
    for port in PORTS:
        _config(name = port.name + "_config", compiler = compiler, triple = port.triple)
        native.cc_toolchain(
            name = port.name + "_tools",
            toolchain_config = port.name + "_config",
            **{
                kind + "_files": "//tools/build:no_files"
                for kind in ["all", "compiler", "dwp", "linker", "objcopy", "strip"]
            }
        )
        native.toolchain(
            name = port.name,
            target_compatible_with = ["@platforms//cpu:" + port.name, "@platforms//os:linux"],
            toolchain = port.name + "_tools",
            toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
        )
