#!/bin/bash
# Runs each of the client's cases on libgc, which shows that it expects the right things, and on Gyre.
set -euo pipefail
client=tests/compat/client
export ASAN_OPTIONS=detect_leaks=0 # libgc's interface has no way to free a descriptor.

on_gyre() { LD_LIBRARY_PATH=$PWD env "$@"; }

for name in $($client --list); do
  echo "$name"
  $client "$name"
  on_gyre $client "$name"
  on_gyre GYRE_STRESS=1 GYRE_VERIFY=1 $client "$name"
done

echo "Every import is there"
if grep -v '^#' tests/compat/imports.txt |
  grep -vxFf <(nm -D --defined-only --format=just-symbols libgc.so.1); then exit 1; fi

echo "The environment"
cycles() { on_gyre GC_PRINT_STATS=1 "$@" $client --churn 2>&1 | grep -c '^gyre: cycle ' || true; }
(($(cycles) > 0))
(($(cycles GC_DONT_GC=1) == 0))
(($(cycles GC_INITIAL_HEAP_SIZE=100M) == 0))
(($(cycles GC_MAXIMUM_HEAP_SIZE=1m) > $(cycles)))
[[ $(on_gyre GC_MAXIMUM_HEAP_SIZE=lots $client --churn 2>&1) == *"GC_MAXIMUM_HEAP_SIZE is not a size"* ]]

echo "A call that cannot be honoured"
if message=$(on_gyre $client --find-leaks 2>&1); then exit 1; fi
[[ $message == *"GC_set_find_leak is not supported"* ]]
