#!/bin/bash
# shellcheck source=tests/tools/common.sh
source tests/tools/common.sh

# glibc's own records of the threads that are still running are "possibly lost".
memcheck() {
  output=$(valgrind --fair-sched=yes --leak-check=full --show-leak-kinds=definite \
    --errors-for-leak-kinds=definite tests/tools/subject "$@" 2>&1) || fail "it exited with $?"
}

for plan in concurrent generational conservative; do
  echo "Nothing is reported under the $plan plan"
  GYRE_PLAN=$plan memcheck threads fibres
  expect '^fibres: cycles [1-9]'
  expect 'ERROR SUMMARY: 0 errors'
  expect_no 'Warning|WARNING|gyre: '
done

echo "The program's own error still is"
memcheck threads unwritten
expect 'at .* test_unwritten_memory '
expect 'ERROR SUMMARY: 1 errors'
