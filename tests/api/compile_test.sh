#!/bin/bash
# Usage: compile_test.sh TRIPLE GCC
# The header must give no warning, and each mistake an error, in C and C++, with gcc and clang.
set -euo pipefail

source=tests/api/testdata/usage.c
warnings=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual -Werror)
mapfile -t includes < <(find -L . -type d -name gyre -printf '-I%h\n')
mapfile -t mistakes < <(grep -oE 'MISTAKE_[A-Z_]+' "$source")
((${#mistakes[@]}))
status=0

check() {
  local mistake advice errors
  "$@" "${includes[@]}" "${warnings[@]}" -O2 -S -o /dev/null "$source" || status=1
  for mistake in "${mistakes[@]}"; do
    advice=$(sed -n "s|.*($mistake) *// ||p" "$source")
    if errors=$("$@" "${includes[@]}" -fsyntax-only "-D$mistake" "$source" 2>&1); then
      echo "$* accepts $mistake"
      status=1
    elif [[ $* == *'-x c '* && $(grep -m 1 'error:' <<<"$errors") != *"$advice"* ]]; then
      echo "$* does not start with \"$advice\" for $mistake:"$'\n'"$errors"
      status=1
    fi
  done
}

# The oldest and the newest standards. A cross gcc knows C23 only as a draft.
check "$2" -x c -std=c11
check "$2" -x c -std=c2x
check "$2" -x c++ -std=c++23
if command -v clang-22 >/dev/null; then
  check clang-22 "--target=$1" -x c -std=c11
  check clang-22 "--target=$1" -x c -std=c23
  check clang-22 "--target=$1" -x c++ -std=c++17
fi
exit "$status"
