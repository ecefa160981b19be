# shellcheck shell=bash
# Reads the fenced blocks of a Markdown page. A fence gives a language, and may give a name.

# Usage: split_blocks PAGE DIRECTORY
# Writes each block to DIRECTORY/LINE, and prints "LINE LANGUAGE NAME" for it.
split_blocks() {
  mkdir -p "$2"
  awk -v directory="$2" '
    /^ *```/ && file { close(file); file = ""; next }
    /^ *```/         { indent = index($0, "`"); file = directory "/" NR; printf "" >file
                       print NR, substr($0, indent + 3); next }
    file             { print substr($0, indent) >file }
    END              { if (file) { print FILENAME ": a block has no end" >"/dev/stderr"; exit 1 } }
  ' "$1"
}

# Usage: save_named_blocks PAGE DIRECTORY
# Writes each block that has a name to DIRECTORY/NAME.
save_named_blocks() {
  local line name
  split_blocks "$1" "$2/.blocks" | while read -r line _ name; do
    [[ -z $name ]] || cp "$2/.blocks/$line" "$2/$name"
  done
}
