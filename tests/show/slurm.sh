#!/bin/bash
# Runs beside the rig's Slurm.
# shellcheck source=tests/show/lib.sh
source "$RANKFIT_SOURCE/tests/show/lib.sh"
need_two_cores
export SLURM_MPI_TYPE=pmi2
[[ $("$RANKFIT" show) != *"Open MPI"* ]] || SLURM_MPI_TYPE=pmix

table=$(srun -n 2 --gpus-per-task=1 --cpu-bind=none "$RANKFIT" show --check) && fail "$table"
expect_in "$table" "warning unbound, ranks 0-1"
line=$(suggested_line "$table")
expect_in "$line" "srun -N 1 -n 2"
expect_exit 0 "No warnings." bash -c "$line"
