#!/bin/bash
# The examples of version 0.1 build and run against today's installed package.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
export ASAN_OPTIONS=detect_leaks=0
project=$RANKFIT_SOURCE/tests/release/0.1

if git -C "$RANKFIT_SOURCE" cat-file -e 5e651be 2>/dev/null; then
  for example in "$project"/examples/*; do
    git -C "$RANKFIT_SOURCE" show "5e651be:docs/examples/${example##*/}" | cmp - "$example"
  done
fi

fortran=$(command -v gfortran || true)
"$CMAKE" --install "$BUILD" --prefix "$work/installed" >/dev/null
FFLAGS=$CFLAGS "$CMAKE" -G Ninja -S "$project" -B "$work/build" \
  -DCMAKE_PREFIX_PATH="$work/installed" -DFORTRAN="$fortran"
"$CMAKE" --build "$work/build"

expect_equal "$("$work/build/examples/simulated_job")" "rank 4: cannot open my mesh
the last of 6 ranks has 105 cells"
expect_equal "$("$work/build/plan_job")" "one node: rank 7 on node0 has CPUs 40-47,104-111
a job: rank 31 on b has CPUs 44-47
two programs: rank 17 on b has CPUs 56-62,120-126"
[[ -n $MPICC ]] || exit 0

export LD_LIBRARY_PATH=$DRIVER RANKFIT_TOPOLOGY=preset:juwels-booster STAND_IN_GPUS=0000:44:00.0
for pick in examples/pick pick_c ${fortran:+pick_fortran}; do
  expect_exit 0 "rank 0: GPU 0000:44:00.0, ordinal 0" "$work/build/$pick"
done

# A C program that was linked against version 0.1 asks for its sonames, and runs without relinking.
library=$(dirname "$(find "$work/installed" -name librankfit_mpi.so.0.1)")
read -ra flags <<<"$CFLAGS"
"$CC" -shared -o "$work/librankfit.so" -Wl,-soname,librankfit.so.0.1 -x c /dev/null
"$MPICC" "${flags[@]}" "$project/examples/pick.c" -I"$work/installed/include" -o "$work/linked" \
  -Wl,--no-as-needed "$library/librankfit_mpi.so.0.1" "$work/librankfit.so" -Wl,-rpath,"$library"
expect_in "$(readelf -d "$work/linked")" "[librankfit_mpi.so.0.1]"
expect_exit 0 "rank 0: GPU 0000:44:00.0, ordinal 0" "$work/linked"
expect_equal "$(nm -DC --defined-only "$library/librankfit_mpi.so.0.1" | grep -c ::)" 0
