#!/bin/bash
# Usage: collector_test.sh INTERPRETER PLAN
# What the interpreter needs of the collector: weak references, finalizers, hashes and a limit.
# shellcheck source=tests/scheme/common.sh
source tests/scheme/common.sh
plan=$2 tests=$PWD/tests/scheme
cd "$TEST_TMPDIR"

expect_equal "the symbol table" $'grew #t\nshrank #t\nkept #t' "$(scheme "$tests/symbols.scm" 2>&1)"

output=$(ulimit -n 32 && scheme "$tests/ports.scm" 2>&1) || complain "ports: exit status $?"
expect_equal "dropped ports" $'opened 300\nflushed #t\nkept "second"' "$output"

output=$(GYRE_STRESS=1 GYRE_VERIFY=1 scheme --stats "$tests/tables.scm" 2>log) || complain "tables"
expect_equal "hash tables" $'found 1200\nstrangers 0\nleft 600' "$output"
expect_only_statistics log
if [[ $plan == concurrent || $plan == generational ]]; then
  (($(statistic objects_moved log) >= 1200)) || complain "the keys did not move"
fi

# The heap and the stack are too small for a loop that kept anything.
output=$(GYRE_MAX_HEAP=2M scheme --stack=1 "$tests/tail_calls.scm" 2>&1) || complain "tail calls"
expect_equal "tail calls" $'done\ndone' "$output"

output=$(GYRE_MAX_HEAP=2M GC_MAXIMUM_HEAP_SIZE=2M scheme 2>&1 <<'SCHEME'
(define (hoard items)
  (hoard (cons (make-vector 100) items)))
(hoard '())
(vector-length (make-vector 1000))
SCHEME
) && complain "out of memory: exit status 0"
expect_equal "out of memory" $'stdin:2: out of memory\n1000' "$output"
