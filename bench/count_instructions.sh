#!/bin/bash
# Usage: bench/count_instructions.sh [--listing]
# Prints the number of instructions in each function of fast_paths.c, on each ISA, up to its first
# return: gcc puts the unlikely paths after that. All but `use` include `context_alone`, which a
# real function pays once between calls. --listing prints the instructions instead.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

if [[ $* && $* != --listing ]]; then
  echo "usage: bench/count_instructions.sh [--listing]" >&2
  exit 2
fi

object=$(mktemp)
trap 'rm -f "$object"' EXIT

# Prints a line of port, function and instruction for each instruction.
fast_paths() {
  local port triple gcc
  for port in $(all_ports); do
    triple=$(port_setting "$port" triple)
    gcc=$triple-gcc
    [[ $port != "$(host_port)" ]] || gcc=gcc
    "$gcc" -O2 -fPIE -fno-ipa-icf -fno-toplevel-reorder -Iinclude -Iarch/include "-Iarch/$port/include" \
      -c bench/fast_paths.c -o "$object"
    "$triple-objdump" -d --no-show-raw-insn -j .text "$object" | awk -v port="$port" '
      /^[0-9a-f]+ <[a-z].*>:$/ { name = substr($2, 2, length($2) - 3) }
      $2 == "ret"              { name = "" }
      name && /^ +[0-9a-f]+:/  { $1 = ""; print port, name, $0 }'
  done
}

if [[ $* ]]; then
  fast_paths
  exit
fi

fast_paths | awk '
  !($1 in is_port) { is_port[$1]; ports[++port_count] = $1 }
  !($2 in is_name) { is_name[$2]; names[++name_count] = $2 }
                   { count[$1, $2]++ }
  END {
    for (n = 0; n <= name_count; n++) {
      printf "%-22s", names[n]
      for (p = 1; p <= port_count; p++) printf "%9s", n ? count[ports[p], names[n]] : ports[p]
      print ""
    }
  }'
