#!/bin/bash
# Usage: package_test.sh TRIPLE GCC TARBALL DEB
set -euo pipefail
# shellcheck source=tests/install/common.sh
source tests/install/common.sh
triple=$1 gcc=$2 tarball=$3 deb=$4 gyre=$work/gyre

# The recipes name the host's compilers.
mkdir "$work/bin" "$gyre"
printf '#!/bin/sh\nexec %s "$@"\n' "$gcc" >"$work/bin/cc"
printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v clang++-22) --target=$triple" >"$work/bin/c++"
chmod +x "$work"/bin/*
PATH=$work/bin:$PATH

tar -xzf "$tarball" -C "$gyre" --strip-components=1
follow_recipes "$gyre"

defined() { "$triple-nm" --defined-only --extern-only --format=just-symbols "$@" | sort -u; }

# The public names are those that the headers declare for export or name in assembly, and libc's.
declared=$(cat "$gyre"/include/gyre/*.h | sed -e 's|//.*||' -e '/^#/d' | tr '\n' ' ' |
  grep -oE 'GYRE_API [^;(]*' | grep -oE 'gyre_\w+$' | sort -u)
public=$(
  echo "$declared"
  echo gyre_this_context
  defined -D "$(cc -print-file-name=libc.so.6)" | sed 's/@.*//'
)
exports=$(defined -D "$gyre/lib/libgyre.so")
! grep -vxF "$public" <<<"$exports" || fail "libgyre.so exports those"
! grep -vxF "$exports" <<<"$declared" || fail "libgyre.so lacks those"
diff <(echo "$exports") <(defined "$gyre/lib/libgyre.a") || fail "libgyre.a has other global names"
! defined -D "$gyre/lib/gyre/libgc.so.1" | grep -v '^GC_' | grep -vxF "$public" ||
  fail "libgc.so.1 exports those"
[[ -z $(find "$gyre/lib" -maxdepth 1 -name 'libgc*') ]] || fail "libgc.so.1 shadows the system's"

cc -O1 "-I$gyre/include" tests/install/testdata/static_link.cc "$gyre/lib/libgyre.a" -lstdc++ \
  -o "$work/static_link"
"${emulator[@]}" "$work/static_link"

cc -O2 "-I$gyre/include" "$guide/first.c" "$gyre/lib/libgyre.a" -o "$work/first"
GYRE_SNAPSHOT=$work/snapshot compacts "$work/first"
summary=$("${emulator[@]}" "$gyre/bin/gyre-heap" summary "$work/snapshot")
grep -qE '^ *100,0[0-9]{2} .* node$' <<<"$summary" || fail "gyre-heap says: $summary"

root=$work/root
dpkg-deb --extract "$deb" "$root"
diff -r --no-dereference -x gyre.pc -x copyright -x manifest "$gyre" "$root/usr"
[[ $(dpkg-architecture -a "$(dpkg-deb -f "$deb" Architecture)" -q DEB_HOST_GNU_TYPE 2>/dev/null) == "$triple" ]] ||
  fail "the .deb is for another architecture"
read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/pkgconfig \
  pkg-config --cflags --libs gyre)
cc -O2 "$guide/first.c" "${flags[@]}" -o "$work/from_deb"
LD_LIBRARY_PATH=$root/usr/lib compacts "$work/from_deb"
