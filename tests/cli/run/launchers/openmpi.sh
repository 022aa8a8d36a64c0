#!/bin/bash
# openmpi.sh PROBE: rankfit run and the rankfile under a real Open MPI.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
need_two_cores
run=("$RANKFIT" run --report --)

launch mpiexec.openmpi -n 2 "${run[@]}" "${probe}_openmpi"
expect_placed 2
launch mpiexec.openmpi -n 2 --bind-to none "${run[@]}" "${probe}_openmpi"
expect_placed 2

# One rank is bound to one core by default. It keeps to that, unless told to take the cpuset.
launch mpiexec.openmpi -n 1 "$RANKFIT" run -- "${probe}_openmpi"
holds '.[0].env.OMP_NUM_THREADS == "1"'
launch mpiexec.openmpi -n 1 "$RANKFIT" run --cpus all --cores-per-rank 2 -- "${probe}_openmpi"
holds '.[0] | .env.OMP_NUM_THREADS == "2" and .mask == .env.RANKFIT_CPUS'

expect_export_lands rankfile -n 2
expect_export_lands rankfile -n 1 --cores-per-rank 2
expect_export_lands rankfile -n 1 --reserve "$(jq '.ranks[0].cpus[0]' "$work/plan")"

# Each node's ranks meet among themselves.
rig=$RANKFIT_SOURCE/tests/rigs/mpi/run.sh
"$rig" openmpi 1 true || exit
launch "$rig" openmpi 2,1 "$RANKFIT" run -- "${probe}_openmpi"
holds '.[0].gpus != .[1].gpus and .[2].gpus == .[0].gpus and all(.size == 3)'

printf 'node0 slots=2\nnode1 slots=1\n' >"$work/hosts"
uneven=("$RANKFIT" plan --hostfile "$work/hosts" -n 3 --cores-per-rank 1)
"${uneven[@]}" --format rankfile >"$work/rankfile"
launch "$rig" openmpi 2,1 --bind-to core --rankfile "$work/rankfile" "$probe"
holds "map(.cpus) == $("${uneven[@]}" --format json | jq -c '.ranks | map(.cpus)')"
