"""Disassembles at build time, with the target port's binutils."""

load("@gyre_ports//:ports.bzl", "PORTS")
load("//tools/build:compilers.bzl", "compiler_command", "port_tool")

def _command(port, system_libraries):
    gcc = compiler_command("gcc", port)[0]
    found = ["$$(%s -print-file-name=%s)" % (gcc, library) for library in system_libraries]
    objdump = port_tool(port.triple, "objdump")
    return "%s -d --insn-width=16 $(SRCS) %s >$@" % (objdump, " ".join(found))

def disassembly(name, srcs = [], system_libraries = []):
    """Writes NAME.txt."""
    native.genrule(
        name = name,
        srcs = srcs,
        outs = [name + ".txt"],
        cmd = select({port.condition: _command(port, system_libraries) for port in PORTS}),
        testonly = True,
    )
