"""@gyre_ports: what each arch/*/port.conf says, so that no other file lists the ports."""

_CONDITION = """config_setting(
    name = "{0}",
    constraint_values = ["@platforms//cpu:{0}"],
    visibility = ["//visibility:public"],
)
"""

def _read_port(ctx, directory):
    port = {"name": directory.basename, "condition": "@gyre_ports//:" + directory.basename}
    for line in ctx.read(directory.get_child("port.conf")).splitlines():
        key, equals, value = line.partition("=")
        if equals and not key.startswith("#"):
            port[key.strip()] = value.strip()
    return port

def _impl(ctx):
    arch = ctx.path(ctx.attr._bazelrc).dirname.get_child("arch")
    ports = [
        _read_port(ctx, directory)
        for directory in sorted(arch.readdir(), key = str)
        if directory.get_child("port.conf").exists
    ]
    ctx.file("BUILD", "\n".join([_CONDITION.format(port["name"]) for port in ports]))
    ctx.file("ports.bzl", "PORTS = [struct(**port) for port in %r]\n" % ports)

ports_repository = repository_rule(
    implementation = _impl,
    # A new port adds a line to .bazelrc, which makes Bazel look again.
    attrs = {"_bazelrc": attr.label(default = Label("//:.bazelrc"))},
    local = True,
)
