#!/bin/bash
# Usage: installer_test.sh INSTALLER TARBALL
set -euo pipefail
# shellcheck source=tests/install/common.sh
source tests/install/common.sh
install=("$1" "$2")

# pkg-config's answer, as a Makefile's shell would read it.
flags_in() {
  eval "printf '%s\n' $(PKG_CONFIG_LIBDIR=$1/lib/pkgconfig pkg-config --cflags --libs-only-L gyre)"
}

# A prefix that is in use already, by someone with a strict umask.
prefix="$work/Jo's \"own\" #1 & more"
mkdir -p "$prefix/lib64" "$prefix/include"
ln -s lib64 "$prefix/lib"
chmod 2775 "$prefix/include"
touch "$prefix/lib/libother.so"
(umask 077 && quietly "${install[@]}" "$prefix/")
diff <(flags_in "$prefix") <(printf '%s\n' "-I$prefix/include" "-L$prefix/lib")
[[ -L $prefix/lib && $(stat -c %a "$prefix/include") == 2775 ]] || fail "a directory was changed"
[[ -z $(find "$prefix"/{include,share} ! -perm -004) ]] || fail "others cannot read the files"

# Again, over an older version, whose library is open.
exec {old_library}<"$prefix/lib/libgyre.so"
echo include/gyre/obsolete.h | tee -a "$prefix/share/gyre/manifest" >"$prefix/include/gyre/obsolete.h"
echo '#error' >"$prefix/include/gyre/gyre.h"
quietly "${install[@]}" "$prefix"
[[ ! -e $prefix/include/gyre/obsolete.h ]] || fail "an old file is left"
[[ ! /dev/fd/$old_library -ef $prefix/lib/libgyre.so ]] || fail "a library in use was overwritten"
mapfile -t flags < <(flags_in "$prefix")
cc "$guide/first.c" "${flags[@]}" -lgyre -o "$work/first"
LD_LIBRARY_PATH=$prefix/lib compacts "$work/first"

(cd "$prefix" && xargs rm <share/gyre/manifest)
[[ $(find "$prefix/" -type f -printf %f) == libother.so ]] || fail "the manifest is wrong"

DESTDIR="$work/a stage" quietly "${install[@]}" "$work/final"
[[ ! -e $work/final ]] || fail "DESTDIR was ignored"
! grep -rlF "$work/a stage" "$work/a stage" || fail "those name DESTDIR"
mv "$work/a stage$work/final" "$work/final"
diff <(flags_in "$work/final") <(printf '%s\n' "-I$work/final/include" "-L$work/final/lib")

# Usage: cmake_finds VERSION
cmake_finds() {
  local project
  project=$(mktemp -d -p "$work")
  printf '%s\n' 'cmake_minimum_required(VERSION 4.4)' 'project(find NONE)' \
    "find_package(Gyre $1 REQUIRED PATHS \"$work/final\" NO_DEFAULT_PATH)" >"$project/CMakeLists.txt"
  cmake -S "$project" -B "$project/build" >/dev/null 2>&1
}
version=$(PKG_CONFIG_LIBDIR=$work/final/lib/pkgconfig pkg-config --modversion gyre)
for wanted in "" "$version EXACT" "0...$version"; do
  cmake_finds "$wanted" || fail "CMake refuses $version for '$wanted'"
done
for wanted in 0.0 "$version.1" "0...<$version"; do
  ! cmake_finds "$wanted" || fail "CMake accepts $version for '$wanted'"
done
