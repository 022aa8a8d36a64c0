#!/bin/bash
# mpi.sh CUDA-STAND-IN-FOLDER CRAY-MPICH-STAND-IN
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
rig=$RANKFIT_SOURCE/tests/rigs/mpi/run.sh
own=mpich other=openmpi
[[ $("$RANKFIT" show) != *"Open MPI"* ]] || own=openmpi other=mpich
hash "mpiexec.$own" "mpiexec.$other" || skip "this test needs both Open MPI and MPICH"
"$rig" "$own" 1 true
need_two_cores

json=$(LD_LIBRARY_PATH=$1 STAND_IN_GPUS=0000:c1:00.0,0000:d1:00.0 RANKFIT_TOPOLOGY=preset:frontier \
  "$rig" "$own" 2,2,1 "$RANKFIT" show --format json)
expect_equal "$(jq -r '[.ranks[] | "\(.host):\(.gpus[0].ordinal)"] | join(" ")' <<<"$json")" \
  "node0:0 node0:1 node1:0 node1:1 node2:0"
expect_equal "$(jq -c '[.assumed_modulo, .ranks[0].nics[0].basis]' <<<"$json")" '[true,"nearest"]'

table=$("$rig" "$own" 2,2 "$RANKFIT" show --check) && fail "$table"
expect_in "$table" "node[0-1]: 2 nodes alike"
expect_in "$table" "warning unbound, ranks 0-3" # without colour, though the launcher gives a terminal

expect_exit 1 "started 2 ranks, but MPI counts 1" "$rig" "$other" 2 "$RANKFIT" show
output=$("$rig" "$own" 2,1 env RANKFIT_TOPOLOGY=absent.xml "$RANKFIT" show 2>&1) && fail "$output"
expect_equal "$(grep -c absent.xml <<<"$output")" 1

json=$(MPICH_GPU_SUPPORT_ENABLED=1 RANKFIT_TOPOLOGY=preset:frontier \
  "$rig" "$own" 1,1 env LD_PRELOAD="$2" "$RANKFIT" show --format json 2>"$work/errors")
expect_equal "$(jq -c '.ranks[1].nics[] | [.name, .basis]' <<<"$json")" '["cxi3","in-use"]'
expect_in "$(<"$work/errors")" "verbose 2, GPU support unset, wait policy PASSIVE"
expect_in "$(<"$work/errors")" "chatter of MPI_Finalize"
! grep domain_name "$work/errors" || fail "Cray MPICH's report was passed on"
expect_exit 9 "last words of MPI_Init" \
  "$rig" "$own" 1 env LD_PRELOAD="$2" STAND_IN_FAILURE=1 "$RANKFIT" show
