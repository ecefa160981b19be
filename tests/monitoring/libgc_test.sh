#!/bin/bash
# A program that was built for libgc, and knows nothing of Gyre, can be watched too.
# shellcheck source=tests/monitoring/common.sh
source tests/monitoring/common.sh

LD_LIBRARY_PATH=$runfiles GYRE_LOG=1 GYRE_TRACE=trace.json "$runfiles/tests/compat/client" --churn 2>errors
cycles=$(grep -c '^gyre: cycle ' errors)
says "^gyre: summary of client .*: conservative plan, .* cycles $cycles,"
echo '{}' >figures
is_sound trace.json
holds trace.json "on(\"client\") | count(\"cycle (growth)\") == $cycles and count(\"mark\") == $cycles"
