# shellcheck shell=bash
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
export ASAN_OPTIONS=detect_leaks=0

cp -r "$RANKFIT_SOURCE/tests/package/consumer" "$work/consumer"
cp -r "$RANKFIT_SOURCE/docs/examples" "$work/consumer/examples"

# consume LANGUAGE CMAKE_OPTION...: configures a user's project in $work/LANGUAGE.
consume() {
  "$CMAKE" -G Ninja -S "$work/consumer" -B "$work/$1" -DLANGUAGES="$1" "${@:2}"
}

# expect_pick PROGRAM: as a job of one rank, it gets the only GPU that the stand-in driver shows.
expect_pick() {
  LD_LIBRARY_PATH=$DRIVER RANKFIT_TOPOLOGY=preset:juwels-booster STAND_IN_GPUS=0000:44:00.0 \
    expect_exit 0 "rank 0: GPU 0000:44:00.0, ordinal 0" "$@"
}

expect_examples_run() {
  expect_equal "$("$work/CXX/examples/simulated_job")" "rank 4: cannot open my mesh
the last of 6 ranks has 105 cells"
  [[ -z $MPICC ]] || expect_pick "$work/CXX/examples/pick"
}
