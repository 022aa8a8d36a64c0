#!/bin/bash
# The .deb and the tarball both hold a command that runs and the libraries.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
command -v dpkg-shlibdeps || skip "dpkg-dev is not installed"
"$CPACK" --config "$BUILD/CPackConfig.cmake" -B "$work"

expect_in "$(dpkg-deb --field "$work"/rankfit_*.deb Depends)" libstdc++6
dpkg-deb --extract "$work"/rankfit_*.deb "$work/deb"
mkdir "$work/tarball"
tar -xf "$work"/rankfit-*.tar.gz -C "$work/tarball" --strip-components=1
for prefix in "$work/deb/usr" "$work/tarball"; do
  expect_exit 0 0000:c1:00.0 "$prefix/bin/rankfit" topo --topology preset:frontier
  ls "$prefix/$LIBDIR/librankfit.so" "$prefix/$LIBDIR/cmake/rankfit/rankfit-config.cmake"
done
