#!/bin/bash
# Usage: program_test.sh PROGRAM
# One of Debian's programs must print the same on Gyre as on libgc.
set -euo pipefail
out=$TEST_TMPDIR

run() { tests/compat/programs/run.sh "$1" 6; }

run "$1" >"$out/expected"
[[ -s $out/expected ]]
if grep '#f' "$out/expected"; then exit 1; fi

export LD_LIBRARY_PATH=$PWD GYRE_LOG=1
for setting in GYRE_STRESS=0 GYRE_STRESS=1 GYRE_VERIFY=1; do
  echo "With $setting"
  if ! (export "${setting?}" && run "$1") >"$out/printed" 2>"$out/log"; then
    tail "$out/log"
    exit 1
  fi
  cmp "$out/expected" "$out/printed"
  if grep -vE '^gyre: (cycle|summary) ' "$out/log"; then exit 1; fi
  # This shows that it was Gyre, and that it collected.
  [[ $setting != GYRE_STRESS=1 ]] || grep -q '^gyre: cycle 10 ' "$out/log"
done
