#!/bin/bash
# programs.sh VERSION COMMIT: a released version's examples build and run against today's installed
# package. Its C and Fortran programs also run without being linked again, and its C++ programs stop.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
export ASAN_OPTIONS=detect_leaks=0 RANKFIT_CONFIG=
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
version=$1
project=$RANKFIT_SOURCE/tests/release/$version
libraries=$work/installed/$LIBDIR
read -ra flags <<<"$CFLAGS"
cd "$work"

if git -C "$RANKFIT_SOURCE" cat-file -e "$2" 2>/dev/null; then
  for example in "$project"/examples/*; do
    git -C "$RANKFIT_SOURCE" show "$2:docs/examples/${example##*/}" | cmp - "$example"
  done
fi

# expect_answer PROGRAM: as a job of one rank, it does what the example of its name did.
expect_answer() {
  local -x LD_LIBRARY_PATH=$DRIVER RANKFIT_TOPOLOGY=preset:juwels-booster STAND_IN_GPUS=0000:44:00.0
  case ${1##*/} in
    halo*) expect_exit 0 "process 7 is rank" "$MPIEXEC" -n 8 "$1" ;;
    *) expect_exit 0 "rank 0: GPU 0000:44:00.0, ordinal 0" "$1" ;;
  esac
}

fortran=$(command -v gfortran || true)
"$CMAKE" --install "$BUILD" --prefix installed >/dev/null
FFLAGS=$CFLAGS "$CMAKE" -G Ninja -S "$project" -B build -DCMAKE_PREFIX_PATH="$work/installed" \
  -DFORTRAN="$fortran"
"$CMAKE" --build build

expect_equal "$(build/examples/simulated_job)" "rank 4: cannot open my mesh
the last of 6 ranks has 105 cells"
expect_equal "$(build/plan_job)" "one node: rank 7 on node0 has CPUs 40-47,104-111
a job: rank 31 on b has CPUs 44-47
two programs: rank 17 on b has CPUs 56-62,120-126"
shopt -s nullglob
for program in build/{examples/pick*,pick*,halo*,launched*}; do
  expect_answer "$program"
done

# expect_old_sonames PROGRAM
expect_old_sonames() {
  expect_equal "$(readelf -d "$1" | grep -oP 'NEEDED.*librankfit\w*\.so\.\K[0-9.]+' | sort -u)" "$version"
}

# The programs that the version's users have: built on its C headers and Fortran modules, and linked
# to its sonames.
tar -xzf "$project/interface.tar.gz"
mkdir old
link=(-L"$libraries" "-Wl,-rpath,$libraries" "-Wl,--no-as-needed")
for source in "$project"/examples/*.{c,f90}; do
  program=old/$(basename "$source" | tr . _)
  if [[ $source == */launched.c ]]; then
    "$CC" "${flags[@]}" -I. "$source" -o "$program" "${link[@]}" -l:"librankfit.so.$version"
  elif [[ $source == *.c && -n $MPICC ]]; then
    "$MPICC" "${flags[@]}" -I. "$source" -o "$program" "${link[@]}" \
      -l:"librankfit_mpi.so.$version" -l:"librankfit.so.$version"
  elif [[ -n $MPICC && -n $fortran ]] && mpifort --version >/dev/null; then
    mpifort "${flags[@]}" rankfit/*.f90 "$source" -o "$program" "${link[@]}" \
      -l:"librankfit_mpi.so.$version"
  else
    continue
  fi
  expect_old_sonames "$program"
  expect_answer "$program"
done

# Every released function is there, and no copy of the code behind it.
if [[ -n $MPICC ]]; then
  exported=$(nm -D --defined-only --format=just-symbols "$libraries/librankfit_mpi.so.$version")
  expect_equal "$(grep -ohP '^RANKFIT_API [^(]*?\K\w+(?=\()' rankfit/*.h | grep -vxF "$exported" || true)" ""
fi
for library in "$libraries"/librankfit*.so."$version"; do
  (($(stat -Lc %s "$library") < 1000000)) || fail "$library is not small"
done

# An old C++ program is one of today's in which the sonames are replaced.
for program in build/{plan_job,examples/simulated_job,examples/pick*}; do
  python3 - "$program" "$version" >old/cpp <<'PYTHON'
import re, sys
old = lambda name: (name[1] + sys.argv[2].encode()).ljust(len(name[0]), b"\0")
program = open(sys.argv[1], "rb").read()
sys.stdout.buffer.write(re.sub(rb"(librankfit\w*\.so\.)[0-9.]+", old, program))
PYTHON
  chmod +x old/cpp
  expect_old_sonames old/cpp
  error="undefined symbol: _Z"
  [[ $program != */simulated_job ]] || error="librankfit_testing.so.$version: cannot open"
  expect_exit 127 "$error" old/cpp
done

# Installing again keeps that version's own library, and replaces any other file of the name.
soname=librankfit.so.$version
touch "$libraries/$soname.0"
ln -sf "$soname.0" "$libraries/$soname"
"$CMAKE" --install "$BUILD" --prefix installed >/dev/null
expect_equal "$(readlink "$libraries/$soname")" "$soname.0"
rm "$libraries/$soname.0"
"$CMAKE" --install "$BUILD" --prefix installed >/dev/null
expect_in "$(readelf -d "$libraries/$soname")" "soname: [$soname]"

# Without today's libraries, an old program says what it lacks.
for program in old/pick_c*; do
  rm "$(realpath "$libraries/librankfit.so")"
  expect_exit 127 "rankfit: error while loading librankfit" "$program"
done
