#!/bin/bash
# The expected outputs are Guile's.
set -euo pipefail
export LC_ALL=C.UTF-8

for program in examples/scheme/programs/*.scm tests/scheme/language.scm; do
  guile-3.0 --r7rs --no-auto-compile "$program" |
    diff "tests/scheme/expected/$(basename "$program" .scm).txt" -
done
