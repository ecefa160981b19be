#!/bin/bash
# Usage: samples_test.sh TARBALL
# Compiles and runs the manual's samples against the package; docs/testing.md has the conventions.
set -euo pipefail
# shellcheck source=tests/docs/blocks.sh
source tests/docs/blocks.sh

gyre=$TEST_TMPDIR/gyre
mkdir "$gyre"
tar -xzf "$1" -C "$gyre" --strip-components=1
flags=(-O2 -Wall -Wextra -Werror -iquote . "-I$gyre/include")
libraries=("-L$gyre/lib" "-Wl,-rpath,$gyre/lib" -lgyre -pthread)
status=0 programs=0

# Usage: run_sample BLOCK LANGUAGE NAME
# Leaves what it prints in BLOCK.output.
run_sample() {
  local block=$1 source=$1 compiler=(gcc -std=gnu23 -x c)
  [[ $2 == c ]] || compiler=(g++ -std=c++23 -x c++)
  if ! grep -q '\bmain(' "$block"; then
    source=tests/docs/testdata/$3
    if [[ ! -f $source ]] || ! grep -q '^#include SAMPLE' "$source"; then
      echo "A sample with no main needs the name of a file in tests/docs/testdata that includes it."
      return 1
    fi
  fi
  "${compiler[@]}" "${flags[@]}" "-DSAMPLE=\"$block\"" "$source" "${libraries[@]}" \
    -o "$block.program" || return
  programs=$((programs + 1))
  (cd "$(dirname "$block")" && timeout 120 "$block.program" </dev/null >"$block.output")
}

# Usage: check_block BLOCK LANGUAGE NAME
check_block() {
  case $2 in
    c | cpp) last_output=$1.output && run_sample "$@" ;;
    sh) bash -n "$1" ;;
    *)
      if [[ $3 == output ]]; then
        diff -u "$1" "$last_output"
      elif grep -qE '#include|\b(gyre|GYRE)_\w+\(.*\);' "$1"; then
        echo "This looks like C, so its fence must say c or cpp."
        return 1
      fi
      ;;
  esac
}

for page in README.md docs/*.md; do
  directory=$TEST_TMPDIR/$page last_output=/dev/null
  blocks=$(split_blocks "$page" "$directory")
  while read -r line language name; do
    [[ -z $line ]] || check_block "$directory/$line" "$language" "$name" && continue
    echo "$page:$line: this sample fails"
    status=1
  done <<<"$blocks"
done

echo "$programs programs were run"
((programs)) && exit "$status"
