#!/bin/bash
# Every name in the public headers must appear as code in the manual's text, or be internal by the
# convention at the end of docs/api.md.
set -euo pipefail

# Each page's code spans, one word a line. A sample alone does not explain a name.
words=$TEST_TMPDIR/words
mkdir "$words"
for page in docs/*.md; do
  # shellcheck disable=SC2016 # The backquotes are Markdown's.
  awk '/^ *```/ { fenced = !fenced; next } !fenced' "$page" | tr '\n' ' ' | grep -oE '`[^`]+`' |
    grep -oE '[A-Za-z0-9_]+(\.h\b)?' | sort -u >"$words/$(basename "$page")" || true
done

internal=$(sed -n '/^## Internal names/,/^## /p' docs/api.md)
headers=()
for header in include/gyre/*.h; do
  [[ $internal == *"<${header#include/}>"* ]] || headers+=("$header")
done

code_of() { sed -e 's|//.*||' -e 's|"[^"]*"||g' "$@"; }
names_in() { code_of "$@" | grep -oE '\b(gyre|GYRE)_\w+' | sort -u; }

# Prints "STRUCT MEMBER" for each member of a public struct.
members() {
  code_of "${headers[@]}" | awk '
    /^typedef struct gyre_[a-z_0-9]* \{$/ { type = $3; next }
    /^\}/                                 { type = "" }
    !type                                 { next }
    { text = text $0 }
    /; *$/ {
      if (match(text, /\(\*[a-z_0-9]+\)/)) text = substr(text, RSTART + 2, RLENGTH - 3)
      gsub(/\[[^]]*\]|; *$/, "", text)
      for (i = split(text, declarators, ","); i; i--) {
        sub(/.*[ *]/, "", declarators[i])
        print type, declarators[i]
      }
      text = ""
    }'
}

# Usage: on_one_page WORD WORD
on_one_page() {
  local page
  for page in "$words"/*; do grep -qxF -- "$1" "$page" && grep -qxF -- "$2" "$page" && return; done
  return 1
}

# A table may give a prefix in its heading, and the rest of each name in a row.
is_documented() {
  grep -rqxF -- "$1" "$words" && return
  local prefix=$1
  while [[ $prefix == *_*_* ]]; do
    prefix=${prefix%_*}
    on_one_page "${prefix}_" "${1#"${prefix}_"}" && return
  done
  return 1
}

mapfile -t internal_headers < <(printf '%s\n' include/gyre/*.h "${headers[@]}" | sort | uniq -u)
mapfile -t names < <(comm -23 <(names_in "${headers[@]}" | grep -vE '_$|^gyre_port_') \
  <(names_in "${internal_headers[@]}"))
mapfile -t pairs < <(members)
echo "${#names[@]} names and ${#pairs[@]} members"
((${#names[@]} && ${#pairs[@]}))

status=0
for name in "${names[@]}"; do
  is_documented "$name" && continue
  echo "$name is neither documented nor among the internal names of docs/api.md"
  status=1
done
for pair in "${pairs[@]}"; do
  read -r type member <<<"$pair"
  on_one_page "$type" "$member" && continue
  echo "$member is on no page that names its struct, $type"
  status=1
done
exit "$status"
