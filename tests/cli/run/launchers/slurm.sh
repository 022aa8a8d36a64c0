#!/bin/bash
# slurm.sh PROBE: rankfit run and --cpu-bind=mask_cpu: under the real Slurm of the rig.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
need_two_cores
run=("$RANKFIT" run --report --timeout 20 --)

# Each task sees only the GPU that Slurm gave it, as its device 0, and has to keep that one.
launch srun -n 2 --gpus-per-task=1 "$probe"
given=$(each .gpus)
launch srun -n 2 --gpus-per-task=1 --kill-on-bad-exit --mpi=pmix "${run[@]}" "${probe}_openmpi"
expect_placed 2
expect_equal "$(each .gpus)" "$given"
launch srun -n 2 --gpus=4 --cpu-bind=none --mpi=pmi2 "${run[@]}" "${probe}_mpich"
expect_placed 2

# batch COMMAND...: runs a batch script, in which every process has SLURM_LOCALID=0.
batch() {
  sbatch --quiet --ntasks=2 --gpus=4 --output="$work/out" --error="$work/err" \
    --wrap="${*@Q}; echo \$? >${work@Q}/status"
  until [[ -s $work/status ]]; do sleep 0.1; done # sbatch --wait polls only every few seconds
  local status
  status=$(<"$work/status")
  rm "$work/status"
  cat "$work/out"
  cat "$work/err" >&2
  return "$status"
}
launch batch mpiexec.openmpi -n 2 "${run[@]}" "${probe}_openmpi"
expect_placed 2
launch batch mpiexec.mpich -n 2 "${run[@]}" "${probe}_mpich"
expect_placed 2
launch batch "${run[@]}" "$probe"
expect_placed 1

expect_export_lands slurm --gpus-per-rank 0 -n 2
expect_export_lands slurm --gpus-per-rank 0 -n 1 --reserve "$(jq '.ranks[0].cpus[0]' "$work/plan")"

# A rankfile serves inside an allocation too.
"$RANKFIT" plan -n 2 --format rankfile >"$work/rankfile"
launch batch mpiexec.openmpi --rankfile "$work/rankfile" "$probe"
holds "map(.cpus) == $("$RANKFIT" plan -n 2 --format json | jq -c '.ranks | map(.cpus)')"
