#!/bin/bash
# Usage: run.sh PROGRAM SCALE
# Runs one of Debian's programs that use libgc, on local files only, and prints its output. The work
# is in proportion to SCALE. LD_LIBRARY_PATH decides which libgc.so.1 it gets.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scale=$2
HOME=$(mktemp -d "${TEST_TMPDIR:-${TMPDIR:-/tmp}}/libgc.XXXXXX")
trap 'rm -rf "$HOME"' EXIT
cd "$HOME"
export HOME LC_ALL=C.UTF-8 XDG_CACHE_HOME=$HOME SCALE=$scale

page() {
  local rows="" row section
  for ((row = 0; row < 20; row++)); do
    rows+="<tr><td><a href=\"#s@\">link $row</a><td><b>cell @.$row</b> &amp; <i>words to wrap</i>"
    rows+="<td><table border=1><tr><td>$((row * row))<td>caf&eacute;</table>"
  done
  for ((section = 0; section < 10 * scale; section++)); do
    echo "<h2 id=s$section>Section $section</h2><ul><li>one<li>two<ol><li>three</ol></ul>"
    echo "<table border=1>${rows//@/$section}</table>"
  done
}

case $1 in
  w3m)
    page >page.html
    w3m -dump -cols 100 -T text/html page.html
    ;;
  guile) guile-3.0 --no-auto-compile "$here/objects.scm" ;;
  guile-compiled)
    guile-3.0 --no-auto-compile -c "(use-modules (system base compile))
      (load-compiled (compile-file \"$here/trees.scm\" #:output-file \"trees.go\"))"
    ;;
  poke)
    poke -q --quiet -c "type Pair = struct { int key; string name; }" -c "var total = 0L" \
      -c "for (var i = 0; i < 20 * $scale; i++) {
            var pairs = Pair[]();
            for (var j = 0; j < 50; j++) pairs += [Pair { key = i + j, name = format(\"%i32d\", j) }];
            for (pair in pairs) total += pair.key + pair.name'length;
          }" -c "total" </dev/null
    ;;
  neko)
    printf %s "tree = function(depth) {
                 if (depth == 0) \$array(null, null) else \$array(tree(depth - 1), tree(depth - 1))
               }
               count = function(node) { if (node == null) 0 else 1 + count(node[0]) + count(node[1]) }
               var kept = tree(14), total = 0, i = 0;
               while ((i += 1) <= 20 * $scale) total += count(tree(11)) + \$ssize(\"tree \" + i);
               \$print(total, \" \", count(kept), \"\\n\");" >trees.neko
    nekoc trees.neko
    neko trees.n
    ;;
  nix)
    nix-instantiate --store dummy:// --eval --strict --expr "with builtins; let
      set = i: listToAttrs (genList (j: { name = \"k\${toString j}\"; value = [ i j ]; }) 200);
      weigh = s: foldl' (sum: name: sum + stringLength name + head s.\${name}) 0 (attrNames s);
      in foldl' (sum: i: sum + weigh (set i)) 0 (genList (i: i) (100 * $scale))"
    ;;
  *)
    echo "no such program: $1" >&2
    exit 2
    ;;
esac
