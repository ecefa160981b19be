#!/bin/bash
# shellcheck source=tests/monitoring/common.sh
source tests/monitoring/common.sh

n='[0-9]+\.[0-9]+'
for plan in concurrent generational conservative; do
  echo "Under the $plan plan"
  GYRE_PLAN=$plan GYRE_LOG=1 run work
  cycles=$(figure cycles)
  [[ $(grep '^gyre: cycle ' errors | cut -d ' ' -f 3) == "$(seq "$cycles")" ]] || fail "$(cat errors)"
  says "^gyre: cycle 1 \(request\) at $n s: heap $n -> $n MiB, live $n, moved $n, pinned $n; mark $n ms"
  says '^gyre: cycle [0-9]+ \(growth\)'
  says "^gyre: summary of subject \($(figure pid)\): $plan plan, $n s; cycles $cycles, local collections $(figure local)$"
  says "^gyre: summary of allocation: [1-9]$n MiB at $n MiB/s; promoted $n MiB"
  says "^gyre: summary of the heap: .* faults $(figure faults)$"
  says "^gyre: summary of pauses: [1-9][0-9]*, $n ms in all; half within $n ms"
done

echo "Silence, unless it is asked for and Gyre has been used"
run collect
[[ ! -s errors ]]
GYRE_LOG=1 run nothing
[[ ! -s errors ]]

echo "As an option"
run configure ""
says '^gyre: cycle 1 '
says '^gyre: summary of pauses'

echo "Only a child that has used Gyre has a summary"
GYRE_LOG=1 run have_children true
[[ $(sed -n 's/^gyre: summary of subject (\([0-9]*\)).*/\1/p' errors) == "$(jq .pid figures)" ]]
