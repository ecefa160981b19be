# shellcheck shell=bash
# What the tests of gdb and Valgrind share. They leave what they have run in `output`.
set -euo pipefail

export DEBUGINFOD_URLS=
output=

fail() {
  printf 'FAILED: %s\n%s\n' "$1" "$output" >&2
  exit 1
}

expect() { grep -qE -- "$1" <<<"$output" || fail "nothing matches $1"; }
expect_no() { if grep -qE -- "$1" <<<"$output"; then fail "something matches $1"; fi; }
