#!/bin/bash
# Usage: check.sh MODEL.pml [SWITCH...]
# Requires that Spin searches all of the model and finds nothing, and that it finds a violation
# with each one of the switches. If the model itself fails, this prints the steps that lead there.
set -euo pipefail

model=$(basename "$1")
scratch=$(mktemp -d "${TEST_TMPDIR:-/tmp}/spin.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$1")"/*.pml "$scratch"
cd "$scratch"
shift

spin -a "$model"
# Partial-order reduction is not valid with `provided`, which is how a handler stops its thread.
gcc -O1 -w -DSAFETY -DNOREDUCE -DNOFAIR -o pan pan.c

search() { env -i "$@" ./pan -n -m100000 -w22 >report || true; }

search
if ! grep -q 'errors: 0$' report || grep -qE 'too small|not completed|out of memory' report; then
  [[ ! -f $model.trail ]] || env -i ./pan -r
  cat report
  exit 1
fi
echo "$model holds in $(awk '/states, stored/ { print $1 }' report) states"

status=0
for switch in "$@"; do
  search "$switch=1"
  if violation=$(grep -E '^pan:1: (assertion violated [^-]|invalid end state)' report); then
    echo "without $switch: ${violation#pan:1: }"
  else
    echo "without $switch: FAILED, since Spin finds no violation"
    status=1
  fi
done
exit $status
