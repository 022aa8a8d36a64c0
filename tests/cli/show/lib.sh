# shellcheck shell=bash
# What the tests of `rankfit show` share.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
unset OMP_NUM_THREADS OMP_PLACES OMP_PROC_BIND CUDA_VISIBLE_DEVICES RANKFIT_TOPOLOGY
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0 # MPI libraries leak at exit

# suggested_line TABLE: the remedy, just as it is printed.
suggested_line() {
  sed '1,/^To fix this/d' <<<"$1" | grep '^  '
}

need_two_cores() {
  local cores
  cores=$("$RANKFIT" show --format json | jq '.ranks[0].cores | length')
  ((cores >= 2)) || skip "this test needs two cores"
}
