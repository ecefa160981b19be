#!/bin/bash
# Usage: emulate [--unless-host=PORT] EMULATOR [OPTION...] -- PROGRAM [ARGUMENT...]
# Runs a test or a binary for `bazel --run_under`. A script runs as it is. GYRE_TEST_EMULATOR holds
# the words to put before another binary of the same build, and is empty when none are needed.
set -euo pipefail

native=false
if [[ $1 == --unless-host=* ]]; then
  [[ ${1#*=} != "$(uname -m)" ]] || native=true
  shift
fi

emulator=()
while [[ $1 != -- ]]; do
  $native || emulator+=("$1")
  shift
done
shift

export GYRE_TEST_EMULATOR="${emulator[*]}"
program=$(command -v "$1")
[[ $(head -c 2 "$program") != '#!' ]] || exec "$@"
exec "${emulator[@]}" "$@"
