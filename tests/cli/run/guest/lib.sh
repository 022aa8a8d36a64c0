# shellcheck shell=bash
# What the two parts of the guest's test share.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"

# The last launch was the manual's four ranks with GPUs and two without.
expect_coupled_job() {
  # shellcheck disable=SC2016
  holds 'map([.cpus, .env.RANKFIT_GPUS]) == ($plan.ranks | map([.cpus, .gpus[0].id // ""]))
    and (.[:4] | all(.gpus == .env.RANKFIT_GPUS and (.gpus < "0000:80") == (.cpus[0] >= 8)))
    and (.[4:] | all(.cpus | length == 2)) and (map(.cpus[]) | length == (unique | length))' \
    --argjson plan "$(rankfit plan --format json -n 4 : -n 2 --gpus-per-rank 0 --cores-per-rank 1)"
}
