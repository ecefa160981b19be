"""C and C++ toolchains made of this machine's compilers. Only Gyre's own workspace registers them."""

load(
    "@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl",
    "feature",
    "flag_group",
    "flag_set",
    "tool_path",
)
load("@gyre_compilers//:found.bzl", "INCLUDE_DIRECTORIES")
load("@gyre_ports//:ports.bzl", "PORTS")
load(":compilers.bzl", "compile_flags", "compiler_command", "default_compiler", "port_named", "port_tool")
load(":flags.bzl", "CXX_FLAGS", "C_FLAGS")

_COMPILE = ["c-compile", "c++-compile", "preprocess-assemble"]
_UNWINDS = ["-fasynchronous-unwind-tables"]
_LINK = ["c++-link-dynamic-library", "c++-link-executable", "c++-link-nodeps-dynamic-library"]

def _flag_set(actions, flags):
    return flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])

def _config_impl(ctx):
    port = port_named(ctx.attr.port)
    triple, compiler = port.triple, ctx.attr.compiler or default_compiler(port)
    command = compiler_command(compiler, port)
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
        cxx_builtin_include_directories = INCLUDE_DIRECTORIES,
        features = [
            feature(name = "supports_pic", enabled = True),
            feature(name = "defaults", enabled = True, flag_sets = [
                _flag_set(_COMPILE, command[1:] + compile_flags(compiler, port) + _UNWINDS),
                _flag_set(["c-compile"], C_FLAGS),
                _flag_set(["c++-compile"], CXX_FLAGS),
                _flag_set(_LINK, command[1:] + ["-Wl,-z,noexecstack"]),
            ]),
            feature(name = "dbg", flag_sets = [_flag_set(_COMPILE, ["-g"])]),
            feature(name = "opt", flag_sets = [_flag_set(_COMPILE, ["-O2", "-DNDEBUG"])]),
        ],
    )

_config = rule(
    implementation = _config_impl,
    attrs = {"compiler": attr.string(), "port": attr.string()},
    provides = [CcToolchainConfigInfo],
)

def toolchains_for_all_ports(compiler = ""):
    """Declares one toolchain for each port, of its default compiler unless one is named."""
    for port in PORTS:
        _config(name = port.name + "_config", compiler = compiler, port = port.name)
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
