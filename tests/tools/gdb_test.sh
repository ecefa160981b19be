#!/bin/bash
# shellcheck source=tests/tools/common.sh
source tests/tools/common.sh

script=(-x tools/gdb/gyre.gdb)

debug() {
  output=$(gdb -nx -batch "${script[@]}" -ex run -ex backtrace \
    --args tests/tools/subject "$@" 2>&1) || true
}

echo "Barrier faults and handshakes are passed"
debug barrier
expect '^barrier: .* faults 1$'
expect 'exited normally'
expect_no 'SIG'

echo "A real fault stops it, just above the handler"
debug barrier crash
expect '^barrier: .* faults 1$'
expect '^#0 +gyre_on_program_fault \(address=(address@entry=)?0x100\)'
output=$(grep -A1 '<signal handler called>' <<<"$output") || fail "no handler's frame"
expect 'write_wildly'

echo "So do a warning and a fatal error"
debug warning
expect '^#0 +gyre_on_report .*gyre_release'
expect '^#.* release_too_often '
debug hidden
expect '^#0 +gyre_on_report .*has moved or died'
expect '^#.* use_a_hidden_pointer '

echo "Without the script, a barrier fault stops it"
script=()
debug barrier
expect 'received signal SIGSEGV'
expect_no '^barrier: '
