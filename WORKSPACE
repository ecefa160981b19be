workspace(name = "gyre")

load("//third_party:deps.bzl", "gyre_dependencies", "gyre_test_dependencies")
load("//third_party:offline.bzl", "offline_bazel_repositories")

gyre_dependencies()

gyre_test_dependencies()

offline_bazel_repositories()

register_toolchains("//tools/build/gcc:all")
