"""Disassembles at build time, with the target port's binutils."""

load("@gyre_ports//:ports.bzl", "PORTS")
load("//tools/build:compilers.bzl", "port_tool")

def _command(triple, system_libraries):
    gcc = port_tool(triple, "gcc")
    found = ["$$(%s -print-file-name=%s)" % (gcc, library) for library in system_libraries]
    return "%s -d --insn-width=16 $(SRCS) %s >$@" % (port_tool(triple, "objdump"), " ".join(found))

def disassembly(name, srcs = [], system_libraries = []):
    """Writes NAME.txt."""
    native.genrule(
        name = name,
        srcs = srcs,
        outs = [name + ".txt"],
        cmd = select({port.condition: _command(port.triple, system_libraries) for port in PORTS}),
        testonly = True,
    )
