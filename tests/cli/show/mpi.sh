#!/bin/bash
# mpi.sh CUDA-STAND-IN-FOLDER CRAY-MPICH-STAND-IN OTHER-HELPER-FOLDER LIBRARY-FOLDER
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

echo "Under the other MPI's launcher each node reports, and its line starts the whole job"
json=$("$rig" "$other" 2,1 "$RANKFIT" show --format json)
expect_equal "$(jq -sc 'map([[.ranks[].rank], .job_ranks, .mpi_library]) | sort' <<<"$json")" \
  '[[[0,1],3,null],[[2],3,null]]'
expect_in "$(jq -r '.remedy // empty' <<<"$json")" " -n 3 "

echo "With a helper for each MPI, and one that cannot start, both launchers give one report"
helpers=$work/libexec/rankfit
mkdir -p "$helpers"
cp "$RANKFIT" "$work/rankfit"
expect_exit 0 "2 ranks on 1 node" "$rig" "$own" 2 "$work/rankfit" show
expect_exit 0 "--threads needs" "$work/rankfit" show --threads
ln -s /bin/false "$helpers/rankfit-show-absent"
ln -s "$(dirname "$RANKFIT")"/libexec/rankfit/rankfit-show* "$helpers"
ln -s "$3/show_helper_$other" "$helpers/rankfit-show-$other"
expect_exit 0 "3 ranks on 2 nodes" "$rig" "$own" 2,1 "$work/rankfit" show
expect_exit 0 "3 ranks on 2 nodes" "$rig" "$other" 2,1 "$work/rankfit" show

echo "A program takes the defaults, and one of the other MPI is told so"
pick=("$RANKFIT_SOURCE/docs/examples/pick.c" -I"$RANKFIT_SOURCE"/{bindings/c,bindings/c/mpi,base}/include
  -L"$4" "-Wl,-rpath,$4" -lrankfit_mpi -lrankfit)
"mpicc.$own" -o "$work/pick" "${pick[@]}"
LD_LIBRARY_PATH=$1 STAND_IN_GPUS=0000:c1:00.0,0000:d1:00.0 RANKFIT_TOPOLOGY=preset:frontier \
  RANKFIT_OPTIONS="--gpus c1:00.0 --reserve 0" expect_exit 0 "GPU 0000:c1:00.0" "$rig" "$own" 1 "$work/pick"
"mpicc.$other" -o "$work/foreign" "${pick[@]}"
output=$("$rig" "$other" 2 "$work/foreign" 2>&1) && fail "$output"
expect_in "$output" "but librankfit_mpi was built for"

# Its handles may be smaller than the library's, so none is written.
cat >"$work/cart.c" <<'END'
#include <rankfit/reorder.h>
#include <string.h>

int main(void) {
  MPI_Comm handles[2], before[2];
  const int dims[] = {1};
  memset(handles, 0x55, sizeof handles);
  memcpy(before, handles, sizeof handles);
  MPI_Init(NULL, NULL);
  const int status = rankfit_cart_create(MPI_COMM_WORLD, 1, dims, dims, NULL, 0, handles, NULL);
  MPI_Finalize();
  return status != RANKFIT_ERROR_PREFLIGHT || memcmp(before, handles, sizeof handles) != 0;
}
END
"mpicc.$other" -o "$work/cart" "$work/cart.c" "${pick[@]:1}"
"$rig" "$other" 1 "$work/cart"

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
