#!/bin/bash
# Runs every workload under every manager at a tiny size. The driver fails if checksums differ.
set -euo pipefail
out=$TEST_TMPDIR
bench/bench --sizes tiny --repeats 1 --warm 0 --json "$out/results.json" --charts "$out" |
  tee "$out/tables"
grep -q '^All checksums agree' "$out/tables"
for manager in gyre generational conservative plain conditional libgc glibc mimalloc; do
  grep -q "^    \"$manager\": {" "$out/results.json"
done
for chart in gaps-subtrees rss-fragmentation wall-time; do
  grep -q '<circle' "$out/$chart.svg"
done
