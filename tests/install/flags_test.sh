#!/bin/bash
# Usage: flags_test.sh TARBALL
# The first program, built with the less usual flags of real projects.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source tests/install/common.sh
tar -xzf "$1" -C "$work" --strip-components=1
cp tests/install/testdata/joined_thread.c "$work"
cd "$work"
library=(-Llib -lgyre "-Wl,-rpath,$work/lib")

# Usage: build COMPILER FLAG...
build() { "$@" -O2 -Iinclude "$guide/first.c" "${library[@]}" -o first; }

# Usage: works COMPILER FLAG...
works() {
  quietly build "$@"
  compacts ./first
}

for compiler in gcc clang-22; do
  works "$compiler" -fno-asm -Wbad-function-cast -Werror
  if "$compiler" -masm=intel -Werror -S -xc /dev/null -o /dev/null 2>/dev/null; then
    works "$compiler" -masm=intel
  fi
  [[ $(build "$compiler" -std=c99 2>&1 | grep -m 1 error:) == *"need C11"* ]] || fail "C99"
  quietly build "$compiler" -fsanitize=thread
  [[ $(timeout -s KILL 60 ./first 2>&1) == *"ThreadSanitizer is not supported"* ]] || fail "TSan"
  quietly "$compiler" -std=c23 -fsanitize=address -Iinclude joined_thread.c "${library[@]}" -o joined
  GYRE_VERIFY=1 quietly ./joined
done

# gcc instruments it only as it links.
quietly gcc -O2 -flto -Iinclude -c "$guide/first.c"
quietly gcc -O2 -flto -fsanitize=address first.o "${library[@]}" -o first
compacts ./first
