load("//arch:port.bzl", "gyre_port")

gyre_port(name = "x86_64")
