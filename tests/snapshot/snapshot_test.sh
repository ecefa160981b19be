#!/bin/bash
# Writes snapshots under $GYRE_PLAN, and checks what gyre-heap makes of them.
# shellcheck source=tests/snapshot/common.sh
source tests/snapshot/common.sh

echo "Each kind of root"
subject roots
root_of() { heap why roots.heap "$1" | tail -n +4; }
has "$(root_of in_static)" '^  static field lone_static$'
has "$(root_of in_static_array)" '^  static field static_array\+24$'
has "$(root_of in_range)" '^  root range at 0x[0-9a-f]+, word 2$'
has "$(root_of retained)" '^  gyre_retain, count 2$'
has "$(root_of queued)" '^  the finalizer queue$' 'kept for a finalizer'
has "$(root_of in_thread_local)" '^  thread-local own_variable of thread [0-9]+ "sleeper"$'
has "$(root_of under_key)" '^  thread-local of thread [0-9]+ "sleeper"$'
has "$(root_of asleep)" ' in hold_while_asleep\(\), on thread [0-9]+ "sleeper"$' 'from sleeper\(\)'
has "$(root_of running)" ' in hold_while_running\(\), on thread [0-9]+ "run\\x1b\[2J<&>"$'
has "$(root_of below_handler)" '^  stack word in hold_below_handler\(\), on thread'
has "$(root_of in_writer)" '^  stack word in hold_while_writing\(\), on thread'
has "$(root_of on_fibre)" '^  stack word in hold_on_fibre\(\), on fibre 0x[0-9a-f]+, suspended$'
has "$(root_of left_at_home)" '^  stack word in traveller\(\), on thread'
has "$(root_of value)" 'key_holder$' "ephemeron's key\) -> second_key" "ephemeron's key\) -> value"
lacks "$(root_of asleep)" '0x[0-9a-f]+\(\)'
lacks "$(heap summary --top 0 roots.heap)" 'dead_'

echo "Types"
subject types
has "$(heap summary --top 0 types.heap)" ' 12 +192 B .* apple$' ' 2 +32 B .* pear_t$' \
  ' 1 .* crate\[\]$' ' 1 .*  circle$' ' 1 .*  circle or crate$' ' 2 .*  point$' ' label$' \
  ' char\[\]$' ' apple_field\[\]$' '  fields\[\]$' ' bytes \(112 B\)$' ' or bytes$' \
  ' conservative \(48 B\)$' ' unnamed \(48 B\)$' '  a_type_whose_name_[a-z_]*_carry$' '  plum$'
has "$(heap why types.heap apple)" '^10 objects' 'through 8 more of apple' \
  '^    \[4\] -> apple' '^    \[4321\]\.content -> apple'
has "$(heap why types.heap pear_t)" '\.shelf\.pears\[1\] -> pear_t' '\.older -> pear_t'
has "$(heap why types.heap in_tuple)" '\.others\[2\] -> .*tuple' '^    \[6\] -> in_tuple'
has "$(heap why types.heap in_conservative)" '^    \[3\] -> in_conservative'
has "$(heap why types.heap in_tagged)" '\.tagged -> in_tagged'

echo "A leak"
subject leak 1000
has "$(heap diff before.heap after.heap)" '\+1,000 +\+31\.2 KiB +33\.2 KiB  session$' \
  '\+3,000 +\+250\.0 KiB .* in all$' \
  '\+1,000 +\+203\.1 KiB +203\.1 KiB  static field the_server \.closed\.buffer -> uint8_t\[\]$'
lacks "$(heap diff before.heap after.heap)" 'buckets'
lacks "$(heap diff after.heap before.heap)" 'by the path'
has "$(heap why after.heap uint8_t)" '^uint8_t\[\]: 1,064 objects'
has "$(heap why after.heap session --top 1)" '^1,000 objects' 'the_server$' '\.closed -> session'
has "$(heap summary after.heap)" '^ +1,064 +33\.2 KiB .* 266\.0 KiB  session$' \
  '^ +64 +2\.0 KiB  static field the_server \.buckets\[\] -> session$'
has "$(heap map after.heap)" 'class="pinned"' 'class="live"'

echo "Threads that move objects about, beside a collector"
GYRE_VERIFY=1 subject motion 4
for file in motion*.heap; do has "$(heap summary "$file")" '^ +900 .*  bead$'; done

echo "Beside a thread that prints backtraces"
subject backtraces 12 2>warnings
has "$(cat warnings)" 'no object' '#1 '

echo "At exit"
mkdir start && cd start
subject exit
has "$(heap why option.heap at_exit)" 'static field kept$'
GYRE_SNAPSHOT=parent.heap subject exit 1 | cat
has "$(heap summary parent.heap)" ' at_exit$'
GYRE_SNAPSHOT=each.%p.heap subject exit 1 | cat
has "$(for file in each.[0-9]*.heap; do heap summary "$file"; done)" ' at_exit$' ' in_child$'
has "$(GYRE_SNAPSHOT=none/x subject exit 2>&1)" 'GYRE_SNAPSHOT: cannot write /.*/none/x: No such file'

echo "Writes that fail"
mkdir ../failures && cd ../failures
subject failures
[[ $(ls -A) == $'good.heap\nlink.heap' && -L link.heap ]] || stop "left $(ls -Al)"
has "$(heap summary good.heap)" ' first$'
