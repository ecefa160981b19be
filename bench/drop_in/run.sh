#!/bin/bash
# Usage: [GYRE_PLAN=conservative] on_either_libgc PROGRAM SCALE
# Runs a program that is linked to libgc: on Gyre's libgc.so.1 if a plan is set, or else on Debian's.
set -euo pipefail
[[ -f libgc.so.1 ]] || cd "$(dirname "$0")/bench.runfiles/gyre" # Run by hand, as --list prints it.
[[ -z ${GYRE_PLAN:-} ]] || export LD_LIBRARY_PATH=$PWD
[[ $1 != malloc-loop ]] || exec bench/malloc_loop "$2"
exec tests/compat/programs/run.sh "$@"
