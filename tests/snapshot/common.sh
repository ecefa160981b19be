# shellcheck shell=bash
# What the scripts share. They run in an empty directory.
set -euo pipefail

runfiles=$PWD
read -ra emulator <<<"${GYRE_TEST_EMULATOR:-}"
cd "$(mktemp -d "$TEST_TMPDIR/XXXXXX")"

heap() { "${emulator[@]}" "$runfiles/tools/heap/gyre-heap" "$@"; }
subject() { "${emulator[@]}" "$runfiles/tests/snapshot/subject" "$@"; }

stop() {
  printf 'FAILED at line %s: %s\n' "${BASH_LINENO[-2]}" "$*" >&2
  exit 1
}

# Usage: has TEXT PATTERN...
# Each pattern, an extended regular expression, matches a line.
has() {
  local pattern
  for pattern in "${@:2}"; do
    grep -qE -- "$pattern" <<<"$1" || stop "no line matches $pattern in"$'\n'"$1"
  done
}

lacks() { ! grep -qE -- "$2" <<<"$1" || stop "a line matches $2 in"$'\n'"$1"; }

# Usage: refuses STATUS PATTERN ARGUMENT...
refuses() {
  local message status=0
  message=$(heap "${@:3}" 2>&1 >refused.txt) || status=$?
  [[ $status == "$1" && ! -s refused.txt ]] || stop "${*:3} gave status $status: $message"
  has "$message" "^gyre-heap: .*$2"
}
