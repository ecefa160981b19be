# shellcheck shell=bash
# Shared by the scripts in this directory. Sourcing it moves to the top of the tree.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# BAZEL names another Bazel, or a wrapper that adds options.
run_bazel() { "${BAZEL:-bazel}" "$@"; }

host_port() { uname -m; }

all_ports() {
  local conf
  for conf in arch/*/port.conf; do basename "$(dirname "$conf")"; done
}

# Usage: port_setting PORT KEY
port_setting() { sed -n "s/^$2 *= *//p" "arch/$1/port.conf"; }
