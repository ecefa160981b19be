#!/bin/bash
# Usage: [DESTDIR=DIRECTORY] install.sh TARBALL PREFIX
# Unpacks the tarball into DESTDIR/PREFIX, and removes what is left of an earlier installation.
set -euo pipefail
tarball=$(realpath -e -- "$1") prefix=$(realpath -ms -- "$2")
root=$(realpath -ms -- "${DESTDIR:-}$prefix")
manifest=$root/share/gyre/manifest
umask 022

mkdir -p -- "$root"
earlier=$([[ ! -f $manifest ]] || cat -- "$manifest")

# tar makes each file anew, so a program that is running keeps its library. With no entries for
# directories, it leaves alone the modes of those that exist, and links to them.
files=$(tar -tzf "$tarball" | grep -v '/$')
cd -- "$root"
tar -xzf "$tarball" --files-from=- --strip-components=1 --no-same-owner --touch <<<"$files"

while read -r file; do
  [[ -z $file ]] || grep -qxF -- "$file" "$manifest" || rm -f -- "$root/$file"
done <<<"$earlier"

# With the real prefix, pkg-config can tell the system's directories, and can apply a sysroot.
description=$root/lib/pkgconfig/gyre.pc
escaped=$(printf %s "${prefix%/}" | sed 's/[[:space:]\\"'\''#]/\\&/g')
printf '%s\n' "prefix=$escaped" "$(grep -v '^prefix=' -- "$description")" >"$description"

echo "Installed Gyre in $root"
[[ -z ${DESTDIR:-} ]] || exit 0
if /sbin/ldconfig -vNX 2>/dev/null | cut -d: -f1 | grep -xF -- "$prefix/lib" >/dev/null; then
  /sbin/ldconfig || echo "Run ldconfig as root, so that programs find the library." >&2
fi
