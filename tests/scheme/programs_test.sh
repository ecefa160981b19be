#!/bin/bash
# Usage: programs_test.sh INTERPRETER PLAN
# Each program prints what it prints on Guile, and under stress the plan has had to do its work.
# shellcheck source=tests/scheme/common.sh
source tests/scheme/common.sh
plan=$2 log=$TEST_TMPDIR/log

for program in examples/scheme/programs/*.scm tests/scheme/language.scm; do
  output=$(scheme --stats "$program" 2>>"$log") || complain "$program: exit status $?"
  expect_equal "$program" "$(<"tests/scheme/expected/$(basename "$program" .scm).txt")" "$output"
done

expect_only_statistics "$log"
expect_equal "the plan" "plan $plan" "$(grep '^plan ' "$log" | sort -u)"
if [[ ${GYRE_STRESS:-} ]]; then
  expect_some cycles "$log"
  expect_some finalizers_run "$log"
  [[ $plan == conservative ]] || expect_some objects_moved "$log"
  [[ $plan != concurrent ]] || expect_some barrier_faults "$log"
fi
