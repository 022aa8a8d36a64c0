#!/bin/bash
# slurm.sh CUDA-STAND-IN-FOLDER: runs beside the rig's Slurm.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
need_two_cores
export LD_LIBRARY_PATH=$1 STAND_IN_GPUS=0000:a1:00.0,0000:a2:00.0,0000:a3:00.0,0000:a4:00.0
for type in none pmi2 pmix; do
  expect_exit 0 "2 ranks on 1 node" srun -n 2 --mpi=$type "$RANKFIT" show
done
export SLURM_MPI_TYPE=pmi2
[[ $("$RANKFIT" show) != *"Open MPI"* ]] || SLURM_MPI_TYPE=pmix

table=$(srun -n 2 --gpus-per-task=1 --cpu-bind=none "$RANKFIT" show --check) && fail "$table"
expect_in "$table" "warning unbound, ranks 0-1"
line=$(suggested_line "$table")
expect_in "$line" "srun -N 1 -n 2"
expect_in "$line" "--gpus-per-node=2 --gpu-bind=none"
expect_exit 0 "2 of 2 GPUs have a rank." bash -c "$line"

echo "Root audits another user's job, which has no GPUs, with the manual's line"
chmod 777 "$work"
cd "$work"
cp "$RANKFIT" .
runuser -u nobody -- srun -n 1 sh -c 'touch started; while [ -e started ]; do sleep 0.2; done' &
for _ in {1..300}; do [[ -e started ]] || sleep 0.1; done
job=$(squeue --noheader --states=running --user=nobody --format=%i)
line=$(sed -n 's/^    \(runuser\|srun --overlap\)/\1/p' "$RANKFIT_SOURCE/docs/show.md" | tac | paste -sd' ')
PATH=$work:$PATH RANKFIT_TOPOLOGY=preset:two-socket expect_exit 0 "no GPU. Launcher: Slurm" bash -c "${line//4711/$job}"
rm started
wait
