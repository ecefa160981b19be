load("@gyre_ports//:ports.bzl", "PORTS")

[
    platform(
        name = port.name,
        constraint_values = [
            "@platforms//cpu:" + port.name,
            "@platforms//os:linux",
        ],
    )
    for port in PORTS
]
