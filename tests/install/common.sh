# shellcheck shell=bash
# Runs the recipes of docs/getting-started.md. Source it at the top of the tree.

# shellcheck source=tests/docs/blocks.sh
source tests/docs/blocks.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
guide=$work/guide
save_named_blocks docs/getting-started.md "$guide"
read -ra emulator <<<"${GYRE_TEST_EMULATOR:-}"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Prints what a command said only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 || fail "$*"$'\n'"$(cat "$work/log")"
}

# Usage: compacts PROGRAM...
compacts() {
  local program
  for program; do
    timeout 120 "${emulator[@]}" "$program" | diff -u "$guide/output" - || fail "$program"
  done
}

# Counts the programs that ask the loader for the versioned library.
count_shared() { readelf -d "$@" | grep -cF '[libgyre.so.'; }

# Usage: follow_recipes PREFIX
follow_recipes() (
  cd "$(mktemp -d -p "$work")" || exit
  cp "$guide"/{first.c,CMakeLists.txt} .
  # shellcheck disable=SC2034 # The recipe reads it.
  PREFIX=$1
  # shellcheck source=/dev/null
  source "$guide/environment.sh"
  quietly sh -e "$guide/pkg-config.sh"
  quietly sh -e "$guide/cmake.sh"
  [[ $(count_shared first build/first) == 2 ]] || fail "not linked to the soname"
  compacts ./first ./first-c++

  unset LD_LIBRARY_PATH
  [[ $(count_shared first-static build/first-static) == 0 ]] || fail "not static"
  compacts ./first-static build/first build/first-static
)
