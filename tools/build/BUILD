package(default_visibility = ["//visibility:public"])

sh_binary(
    name = "emulate",
    srcs = ["emulate.sh"],
)

filegroup(name = "no_files")
