#!/bin/bash
# without_mpi.sh CUDA-STAND-IN-FOLDER: `rankfit show` alone, and as torchrun would start it.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
export LD_LIBRARY_PATH=$1

! ldd "$RANKFIT" | grep -E 'libmpi|libgomp|libomp' || fail "the command links MPI or OpenMP"

first=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
json=$(taskset -c "$first" "$RANKFIT" show --format json)
expect_equal "$(jq -c '.ranks[] | [.rank, .host, .cpus, .threads]' <<<"$json")" \
  "[0,\"$(uname -n)\",[$first],[]]"
expect_in "$(jq .mpi_library <<<"$json")" MPI
expect_equal "$(OMP_NUM_THREADS=3 "$RANKFIT" show --format json | jq .totals.threads)" 3
expect_exit 0 "machine: /sys" "$RANKFIT" show --verbose

if [[ ! -e /proc/driver/nvidia && ! -e /sys/class/kfd ]]; then
  expect_exit 0 "libcuda.so.1 shows 0 GPUs" "$RANKFIT" show --verbose
  expect_exit 0 "toolkit's stub" env STAND_IN_FAILURE=34 "$RANKFIT" show --verbose
  expect_exit 1 "cuInit failed with error 803" env STAND_IN_FAILURE=803 "$RANKFIT" show
fi
expect_exit 2 "absent.xml" env RANKFIT_TOPOLOGY="$work/absent.xml" "$RANKFIT" show

# The second node of a job on two.
export TORCHELASTIC_RUN_ID=test-$$ LOCAL_WORLD_SIZE=2 WORLD_SIZE=4
LOCAL_RANK=1 RANK=3 "$RANKFIT" show --format json >"$work/other" &
json=$(LOCAL_RANK=0 RANK=2 "$RANKFIT" show --format json)
wait $!
expect_equal "$(jq -c '[.launcher, .ranks[].rank]' <<<"$json")$(<"$work/other")" '["torchrun",2,3]'

unset TORCHELASTIC_RUN_ID LOCAL_WORLD_SIZE WORLD_SIZE
echo "A launcher that gives no size of the job gets no line that would shrink it to one node"
on_aurora() { PALS_APID=$$ PALS_LOCAL_SIZE=2 PALS_LOCAL_RANKID=$1 PALS_RANKID=$1 "$RANKFIT" show; }
on_aurora 1 &
table=$(on_aurora 0)
wait
expect_in "$table" "launch each rank unbound"
[[ $table != *mpiexec* ]] || fail "$table"
