#!/bin/bash
# slurm.sh PROBE: the part of guest.sh that needs Slurm.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"

expect_export_lands slurm -n 4
holds "map(.gpus) == $(jq --compact-output '.ranks | map(.gpus[0].id)' "$work/plan")"

# Slurm gives task 0 the first socket and the first GPU, which is on the second.
launch srun -n 4 -c 4 --gpus-per-task=1 "$RANKFIT" run --report -- "$probe"
expect_placed 4
expect_equal "$(each .mask)" "8-11 12-15 0-3 4-7"
