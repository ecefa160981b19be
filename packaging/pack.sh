#!/bin/bash
# Usage: pack.sh OUTPUT VERSION SONAME TRIPLE [SOURCE DESTINATION]...
# Makes a .tar.gz that works wherever it is unpacked, or a .deb for /usr. The same inputs give the
# same bytes.
set -euo pipefail
output=$1 version=$2 soname=$3 triple=$4
shift 4
export LC_ALL=C SOURCE_DATE_EPOCH=946684800
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: stage DIRECTORY PREFIX [SOURCE DESTINATION]...
stage() {
  local root=$1 prefix=$2
  shift 2
  while (($#)); do
    mkdir -p "$(dirname "$root/$2")"
    case $2 in
      *.in)
        sed -e "s|@PREFIX@|$prefix|" -e "s|@VERSION@|$version|" -e "s|@SONAME@|$soname|" "$1" \
          >"$root/${2%.in}"
        ;;
      bin/*) install -m 755 "$1" "$root/$2" ;;
      *) install -m 644 "$1" "$root/$2" ;;
    esac
    shift 2
  done
  ln -s "libgyre.so.$version" "$root/lib/$soname"
  ln -s "$soname" "$root/lib/libgyre.so"
}

pack_tarball() {
  local name
  name=$(basename "$output" .tar.gz)
  # shellcheck disable=SC2016 # pkg-config expands it.
  stage "$work/$name" '${pcfiledir}/../..' "$@"
  touch "$work/$name/share/gyre/manifest"
  find "$work/$name" ! -type d -printf '%P\n' | sort >"$work/$name/share/gyre/manifest"
  tar -C "$work" --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
    -cz "$name" >"$output"
}

pack_deb() {
  local root=$work/root
  stage "$root/usr" /usr "$@"
  cat "$root"/usr/share/doc/gyre/{LICENSE,libunwind/COPYING} >"$root/usr/share/doc/gyre/copyright"
  mkdir "$root/DEBIAN"
  cat >"$root/DEBIAN/control" <<END
Package: gyre
Version: $version
Architecture: $(dpkg-architecture --host-type "$triple" --query DEB_HOST_ARCH 2>/dev/null)
Maintainer: The Gyre authors
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
Depends: libc6 (>= 2.35), libgcc-s1
Section: libdevel
Priority: optional
Description: concurrent, compacting garbage collector for C
 The libraries, headers, tools and manual. Its libgc.so.1 is in /usr/lib/gyre,
 where only a program that is pointed at it finds it.
END
  echo "libgyre ${soname##*.so.} gyre (>= $version)" >"$root/DEBIAN/shlibs"
  echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
  (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$output" >/dev/null
}

case $output in
  *.deb) pack_deb "$@" ;;
  *) pack_tarball "$@" ;;
esac
