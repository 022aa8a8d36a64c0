#!/bin/bash
# Installs the build, moves the tree, and uses it as C++, C and Fortran projects would.
# shellcheck source=tests/package/lib.sh
source "$RANKFIT_SOURCE/tests/package/lib.sh"
prefix=$work/moved
"$CMAKE" --install "$BUILD" --prefix "$work/installed" >/dev/null
mv "$work/installed" "$prefix"

expect_exit 0 0000:c1:00.0 "$prefix/bin/rankfit" topo --topology preset:frontier
ls "$prefix/share/man/man1/rankfit.1" "$prefix/share/bash-completion/completions/rankfit"
expect_equal "$(grep -rlIF -e "$RANKFIT_SOURCE" -e "$BUILD" -e "$work" "$prefix" || true)" ""
expect_equal "$(grep -rlE '#include ("|<(boost|fmt|hwloc|cuda))' "$prefix/include" || true)" ""

# The command needs only the C runtime, and a copy of it alone still reads hwloc's machines.
if [[ $STANDS_ALONE == 1 ]]; then
  needed=$(readelf -d "$prefix/bin/rankfit" | grep NEEDED)
  expect_equal "$(grep -vE '\[(lib(c|m|dl|pthread)\.so|ld[-6])' <<<"$needed" || true)" ""
fi
cp "$prefix/bin/rankfit" "$work/alone"
if compgen -G "$prefix/libexec/rankfit/rankfit-hwloc-*"; then
  expect_exit 0 '"cores": 6' "$work/alone" topo --topology 'synthetic:package:2 core:3 pu:1' --format json
fi

# Without C++20, all the C++ headers together give one error.
for header in "$prefix"/include/rankfit/{,testing/}*.hpp; do
  echo "#include <${header#"$prefix/include/"}>"
done >"$work/old_standard.cpp"
errors=$("$CXX" -std=c++17 -fsyntax-only -I"$prefix/include" "$work/old_standard.cpp" 2>&1) &&
  fail "the headers compile as C++17"
expect_equal "$(grep -c 'error:' <<<"$errors")" 1
expect_in "$errors" "need C++20"

# Each library is versioned, lacks nothing, and exports only names that the headers declare.
headers=$(find "$prefix/include" -type f -exec cat {} +)
for library in "$prefix/$LIBDIR"/librankfit*.so; do
  expect_in "$(readelf -d "$library")" "soname: [$(basename "$library").0."
  [[ $CXXFLAGS == *sanitize* ]] ||
    expect_equal "$(ldd -r "$library" 2>&1 | grep -E 'undefined|not found' || true)" ""
  symbols=$(nm -DC --defined-only --format=just-symbols "$library" | sed -E 's/^[a-z ]+ for //')
  expect_equal "$(grep -v ^rankfit <<<"$symbols" || true)" ""
  while read -r name; do
    [[ $headers == *"$name"* ]] || fail "$library exports the private name $name"
  done < <(sed -E 's/[[(<].*//; s/::/\n/g' <<<"$symbols" | grep -v -e '^~' -e ^operator | sort -u)
done
exported=$(nm -DC --defined-only "$prefix/$LIBDIR"/librankfit*.so)
while read -r name; do
  [[ $exported == *"$name"* ]] || fail "the headers declare $name, which no library exports"
done < <(grep -oP '^RANKFIT_API [^(]*?\K\w+(?=\()' <<<"$headers")

consume CXX -DCMAKE_PREFIX_PATH="$prefix"
"$CMAKE" --build "$work/CXX"
expect_examples_run

CXX=false consume C -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_cereal=ON
"$CMAKE" --build "$work/C"
expect_pick "$work/C/launched"

# compile_as_documented COMPILER: runs the line of docs/c.md that starts with it, in $work.
compile_as_documented() {
  local line
  line=$(sed -n "/^$1 /,/ -o /p" "$RANKFIT_SOURCE/docs/c.md")
  (cd "$work" && PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig bash -ec "$line $CFLAGS")
}
ln -s "$RANKFIT_SOURCE/docs" "$work/docs"
compile_as_documented cc
expect_pick "$work/launched"
[[ -n $MPICC ]] || exit 0

expect_exit 0 '"schema"' "$prefix/bin/rankfit" show --format json
expect_pick "$work/C/pick"
expect_pick "$prefix/bin/rankfit" record -o "$work/traffic.mtx" -- "$work/C/pick"
expect_in "$(<"$work/traffic.mtx")" "Recorded by rankfit"
# A program must stay free to load a newer libstdc++.
expect_equal "$(readelf -d "$prefix"/libexec/rankfit/rankfit-preload-*.so | grep -F 'libstdc++' || true)" ""
PATH=$(dirname "$MPICC"):$PATH
compile_as_documented mpicc
expect_pick "$work/pick"

mkdir "$work/app"
cp "$work/docs/examples/pick.cpp" "$work/app"
# shellcheck disable=SC2016 # the backquotes are those of the page
sed -n '/^   ```cmake/,/^   ```$/{/```/!p}' "$RANKFIT_SOURCE/docs/library.md" >"$work/app/CMakeLists.txt"
"$CMAKE" -G Ninja -S "$work/app" -B "$work/app/build" -DCMAKE_PREFIX_PATH="$prefix"
"$CMAKE" --build "$work/app/build"
expect_pick "$work/app/build/app"

# A program may name only the MPI library.
read -ra flags <<<"$CFLAGS"
"$MPICC" -std=c99 -Wall -pedantic -Werror "${flags[@]}" "$work/docs/examples/pick.c" \
  -I"$prefix/include" -L"$prefix/$LIBDIR" -lrankfit_mpi -Wl,-rpath,"$prefix/$LIBDIR" -o "$work/pick"
expect_pick "$work/pick"

# An MPI from conda-forge wraps a Fortran compiler of its own, which may not be installed.
if command -v gfortran && mpifort --version; then
  FFLAGS=$CFLAGS consume Fortran -DCMAKE_PREFIX_PATH="$prefix"
  "$CMAKE" --build "$work/Fortran"
  expect_pick "$work/Fortran/pick"
  compile_as_documented mpifort
  expect_pick "$work/pick"
fi
