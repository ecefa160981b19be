#!/bin/bash
# A program linked with -static must say so, once, and not start.
set -uo pipefail

# shellcheck disable=SC2086  # The emulator is several words, or none.
output=$(${GYRE_TEST_EMULATOR:-} tests/process/linked_statically 2>&1)
status=$?
echo "status $status: $output"
[[ $status == 127 && $output == "gyre: fatal: "*"link without -static" && $output != *$'\n'* ]]
