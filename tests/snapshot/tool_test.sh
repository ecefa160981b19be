#!/bin/bash
# gyre-heap's own behaviour: old files, bad files, mistakes, names, depth; and libgc's programs.
# shellcheck source=tests/snapshot/common.sh
source tests/snapshot/common.sh

echo "Every release opens version 1"
old=$runfiles/tests/snapshot/testdata/version1.heap
has "$(heap summary --top 0 - <"$old")" 'live in 36 objects, from 2 roots' ' 12 +192 B .* apple$' \
  ' 79\.4 KiB  shop at 0x[0-9a-f]+, from static field the_shop$'
address=$(heap why "$old" circle --top 1 | grep -oE '0x[0-9a-f]+' | tail -n 1)
has "$(heap why "$old" "$(printf '%#x' $((address + 9)))")" "\.others\[.\] -> .*circle.* at $address"
has "$(heap why "$runfiles/tests/snapshot/testdata/version1_threads.heap" asleep)" \
  'stack word in hold_while_asleep\(\), on thread [0-9]+ "sleeper"$'

echo "Names stay text"
name='&\\x1b\[31m\\x0a\\xff\\xe2\\x80\\xae café'
has "$(heap summary --top 0 "$old")" "</text><script>$name$"
map=$(heap map --top 0 "$old")
has "$map" '&#60;/text&#62;&#60;script&#62;&#38;\\x1b' 'class="large"' '^</svg>$'
lacks "$map" $'<script|\033'
refuses 1 'cannot open \\x1b\[2J: No such file' summary $'\033[2J'

echo "Bad files"
: >empty
refuses 1 'empty: it is empty' summary empty
refuses 1 'not a Gyre heap snapshot' summary "$runfiles/tools/heap/gyre-heap"
refuses 1 'Is a directory' summary .
head -c 500 "$old" >short
refuses 1 'short: it is truncated: it has 500 bytes' diff "$old" short
cat "$old" "$old" >twice
refuses 1 'damaged: it has .* bytes' summary twice
{ head -c 500 "$old" && printf '\377' && tail -c +502 "$old"; } >changed
refuses 1 'checksum does not match' map changed
tr -d '\r' <"$old" >as_text
refuses 1 'copied as text' summary as_text
gzip <"$old" >packed
refuses 1 'compressed' summary packed

echo "Mistakes"
has "$(heap --help)" '^  why FILE TYPE'
refuses 2 'no command'
refuses 2 '"x" is not summary' x
refuses 2 'why takes a file, and a type' why "$old"
refuses 2 '--all is not an option' summary --all "$old"
refuses 2 'whole number' summary --top -1 "$old"
refuses 1 'there is "apple"' why "$old" Apples
refuses 1 'no live object is at 0x10' why "$old" 0x10

echo "A list that is far deeper than the stack"
subject list 300000
(
  ((${#emulator[@]})) || ulimit -s 256
  has "$(heap summary list.heap)" '^ +300,000 +4\.6 MiB 100\.0% +4\.6 MiB  bead$'
  has "$(heap why list.heap bead)" 'through 299,998 more of bead'
)

echo "A program of libgc's"
for collects in GC_DONT_GC=1 GYRE_STRESS=1; do
  env "$collects" GYRE_SNAPSHOT=gc.heap "${emulator[@]}" "$runfiles/tests/snapshot/libgc_subject"
  has "$(heap why gc.heap 'conservative (48 B)')" '^100 objects' '^  static data list$'
  has "$(heap why gc.heap 'conservative (112 B)')" '^  a root of the runtime'
  lacks "$(heap summary gc.heap)" '\(208 B\)'
  rm gc.heap
done
