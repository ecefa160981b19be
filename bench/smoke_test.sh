#!/bin/bash
# Runs every workload under every manager at a tiny size. The driver fails if checksums differ.
set -euo pipefail
bench/bench --sizes tiny --repeats 1 --warm 0 --json "$TEST_TMPDIR/results.json" |
  tee "$TEST_TMPDIR/tables"
grep -q '^All checksums agree' "$TEST_TMPDIR/tables"
for manager in gyre generational conservative plain conditional libgc glibc mimalloc; do
  grep -q "^    \"$manager\": {" "$TEST_TMPDIR/results.json"
done
