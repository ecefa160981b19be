# shellcheck shell=bash
# What the interpreter's tests share. Each takes the interpreter as its first argument.
set -euo pipefail

read -ra interpreter <<<"${GYRE_TEST_EMULATOR:-}"
interpreter+=("$PWD/$1")
export ASAN_OPTIONS=detect_leaks=0 # It never frees the code that it has analysed.
failed=0
exit_if_failed() { ((failed == 0)) || exit 1; }
trap exit_if_failed EXIT

scheme() { "${interpreter[@]}" "$@"; }

complain() {
  echo "FAILED: $*" >&2
  failed=1
}

# Usage: expect_equal WHAT EXPECTED ACTUAL
expect_equal() {
  [[ $2 == "$3" ]] || complain "$1"$'\n'"$(diff <(echo "$2") <(echo "$3"))"
}

# Usage: statistic NAME FILE
# Adds up what --stats has printed to the file.
statistic() { awk -v name="$1" '$1 == name { sum += $2 } END { print sum + 0 }' "$2"; }

# Usage: expect_some NAME FILE
expect_some() { (($(statistic "$1" "$2") > 0)) || complain "$1 is 0"; }

# Usage: expect_only_statistics FILE
expect_only_statistics() {
  expect_equal "stderr" "" "$(grep -vE '^[a-z_]+ [a-z0-9]+$' "$1")"
}
