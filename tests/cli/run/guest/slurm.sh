#!/bin/bash
# slurm.sh PROBE: the part of guest.sh that needs Slurm.
# shellcheck source=tests/cli/run/guest/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/guest/lib.sh"

as_a_user

expect_export_lands slurm -n 4
holds "map(.gpus) == $(jq --compact-output '.ranks | map(.gpus[0].id)' "$work/plan")"
launch_documented launchers.md "salloc --exclusive srun"
holds "map([.cpus, .gpus]) == $(rankfit plan -n 2 --format json | jq -c '.ranks | map([.cpus, .gpus[0].id])')"

launch_documented launchers.md "| Slurm |"
expect_apart 4

sed -n 's/^    \([0-9]-[0-9] rankfit\)/\1/p' "$RANKFIT_SOURCE/docs/jobs.md" >coupled.conf
launch_documented jobs.md "--multi-prog"
expect_coupled_job

# Slurm gives task 0 the first socket and the first GPU, which is on the second.
launch srun -n 4 -c 4 --gpus-per-task=1 "$RANKFIT" run --report -- "$probe"
expect_placed 4
expect_equal "$(each .mask)" "8-11 12-15 0-3 4-7"
