workspace(name = "gyre")

load("//third_party:deps.bzl", "gyre_dependencies", "gyre_test_dependencies")
load("//third_party:offline.bzl", "offline_bazel_repositories")
load("//tools/build:compilers_repository.bzl", "compilers_repository")

gyre_dependencies()

gyre_test_dependencies()

offline_bazel_repositories()

compilers_repository(name = "gyre_compilers")

register_toolchains("//tools/build/default:all")
