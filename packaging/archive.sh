#!/bin/bash
# Usage: archive.sh OUTPUT GCC TOOL_PREFIX SHARED_LIBRARY LINKER_ARGUMENT...
# Makes an archive of one object, so that a program which uses any of Gyre gets every constructor
# and wrapper, and so that the names which SHARED_LIBRARY does not export can be made local.
set -euo pipefail
output=$1 gcc=$2 tool=$3 shared_library=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A group that stayed one could be dropped for the program's copy, though its name is then local.
"$gcc" -r -nostdlib -flinker-output=nolto-rel -Wl,--force-group-allocation \
  -o "$work/gyre.o" "${@:5}"
"${tool}nm" --dynamic --defined-only --format=just-symbols "$shared_library" >"$work/exports"
"${tool}objcopy" --keep-global-symbols="$work/exports" "$work/gyre.o"
"${tool}ar" rcsD "$output" "$work/gyre.o"
