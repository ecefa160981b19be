# shellcheck shell=bash
# What the scripts here share. They run in an empty folder.
set -euo pipefail
ulimit -c 0
runfiles=$PWD
read -ra subject <<<"${GYRE_TEST_EMULATOR:-}"
subject+=("$runfiles/tests/monitoring/subject")
cd "$TEST_TMPDIR"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Runs a scenario. Its figures go to the file `figures`, and its standard error to `errors`.
run() { "${subject[@]}" "$@" >figures 2>errors || fail "$* ended with $?: $(cat errors)"; }
run_to_its_death() { if "${subject[@]}" "$@" >figures 2>errors; then fail "$* survived"; fi; }

says() { grep -qE "$1" errors || fail "no \"$1\" in: $(cat errors)"; }
figure() { tail -n 1 figures | jq ".$1"; }

# Usage: holds FILE CONDITION...
# Each condition is in jq's language, about a trace. $run is the last line of `figures`.
holds() {
  local file=$1 condition conditions=() broken
  shift
  for condition; do conditions+=("($condition)"); done
  broken=$(
    IFS=,
    # shellcheck disable=SC2016
    jq --argjson run "$(tail -n 1 figures)" '
      def spans: map(select(.ph == "X"));
      def count(name): spans | map(select(.name | startswith(name))) | length;
      def names: map(select(.name == "thread_name")) | INDEX(.tid) | map_values(.args.name);
      def on(thread): names as $names | map(select($names[.tid | tostring] == thread));
      def nested: spans | group_by(.tid) | all(
        map([(.ts * 1000 | round), -(.dur * 1000 | round)]) | sort | map(.[0] - .[1]) as $ends |
        map(.[0]) as $starts | reduce range(length) as $i ([];
          if . then map(select(. > $starts[$i])) | all(. >= $ends[$i]) as $fits |
            if $fits then . + [$ends[$i]] else false end else . end));
      ['"${conditions[*]}"'] | map(not) | index(true) // empty' "$file"
  ) || fail "$file cannot be read"
  [[ -z $broken ]] || fail "in $file: ${conditions[broken]}"
}

# shellcheck disable=SC2016
is_sound() {
  iconv -f UTF-8 -t UTF-16 "$1" >/dev/null || fail "$1 is not UTF-8"
  holds "$1" 'map(.pid) | unique | length == 1' '.[0].name == "process_name"' 'nested' \
    'names as $names | spans | length > 0 and all(.dur >= 0 and $names[.tid | tostring])'
}
