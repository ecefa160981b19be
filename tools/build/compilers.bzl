"""Which programs build for each port."""

load("@gyre_compilers//:found.bzl", "CLANG", "GCC", "HOST_PORT")
load("@gyre_ports//:ports.bzl", "PORTS")

# Building for the host does not require clang; ci/test installs it.
HAVE_CLANG = CLANG != None

def port_named(name):
    return [port for port in PORTS if port.name == name][0]

def port_tool(triple, name):
    return "/usr/bin/%s-%s" % (triple, name)

def compiler_command(compiler, port):
    """The words that start "gcc" or "clang" for a port."""
    if compiler == "clang":
        return [CLANG or "/usr/bin/clang-22", "--target=" + port.triple]
    return [GCC if port.name == HOST_PORT else port_tool(port.triple, "gcc")]

def target_gcc():
    """Selects the target's gcc, as a list of one."""
    return select({port.condition: compiler_command("gcc", port) for port in PORTS})

def compile_flags(compiler, port):
    return [flag for flag in port.clang_flags.split(" ") if flag and compiler == "clang"]

def builds_gyre(compiler, port):
    """Debian's cross gcc predates C23, so it builds only programs that test the headers."""
    return compiler == "clang" or port.name == HOST_PORT

def default_compiler(port):
    return "gcc" if builds_gyre("gcc", port) else "clang"
