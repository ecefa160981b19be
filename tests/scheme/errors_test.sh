#!/bin/bash
# Usage: errors_test.sh INTERPRETER
# Bad programs, the prompt, the command line, and source files as other systems save them.
# shellcheck source=tests/scheme/common.sh
source tests/scheme/common.sh
tests=$PWD/tests/scheme
cd "$TEST_TMPDIR"

# In the session, each line that the prompt must print follows its form, after ";> ".
output=$(scheme --stack=1 <"$tests/session.scm" 2>&1) && complain "the session: exit status 0"
expect_equal "the session" \
  "$(awk 'sub(/.*;> /, "") { sub(/^error/, "stdin:" NR); print }' "$tests/session.scm")" "$output"

# Usage: expect_run TEXT STATUS OUTPUT [ARGUMENT...]
expect_run() {
  local status=0 output
  printf %b "$1" >test.scm
  output=$(scheme test.scm "${@:4}" 2>&1) || status=$?
  expect_equal "$1" "$2 $3" "$status $output"
}

expect_run '(display 1)\n(car 2)\n(display 3)' 1 '1test.scm:2: car: expected a pair, got 2'
expect_run '\n(define (f)\n  (g)\n' 1 'test.scm:2: read: this ( is never closed'
expect_run '\n(display "a)\n\n' 1 'test.scm:2: read: nothing closes this "'
expect_run '\xef\xbb\xbf(write "a\r\nb") ; c\r\nx' 1 '"a\nb"test.scm:3: unbound variable: x'
expect_run '; c\r(write 1)\r' 0 1
expect_run '\n"caf\xe9"' 1 'test.scm:2: the text is not UTF-8'
expect_run '(write (command-line)) (exit 3)' 3 '("test.scm" "-x" "7")' -x 7
expect_run '(define (f n) (if (= n 0) 0 (+ 1 (f (- n 1))))) (write (f 100000))' 0 100000

mkdir library
echo '(load "inner.scm")' >library/outer.scm
printf '(write 1)\n(car 2)' >library/inner.scm
expect_run '(load "library/outer.scm")' 1 '1library/inner.scm:2: car: expected a pair, got 2'

expect_equal "a missing file" 'scheme: load: cannot open "absent.scm": No such file or directory' \
  "$(scheme absent.scm 2>&1)"
expect_equal "a bad option" 'scheme: bad option: --stack=0' "$(scheme --stack=0 2>&1 | sed -n 1p)"
