"""Where Debian keeps each port's tools, and the flags that Gyre's own code is compiled with."""

COMMON_FLAGS = ["-D_GNU_SOURCE", "-Wall", "-Wextra"]
C_FLAGS = ["-std=gnu11"]
CXX_FLAGS = ["-std=c++17"]

def port_tool(triple, name):
    return "/usr/bin/%s-%s" % (triple, name)

def compiler_command(compiler, triple):
    """The words that start "gcc" or "clang" for a target."""
    if compiler == "clang":
        return ["/usr/bin/clang", "--target=" + triple]
    return [port_tool(triple, "gcc")]
