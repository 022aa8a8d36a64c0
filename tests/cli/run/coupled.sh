#!/bin/bash
# coupled.sh PROBE: ranks that ask for different things, in rankfit run and in the preview of plan.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
as_a_user

launch_documented jobs.md "rankfit plan --topology"
line=$(documented jobs.md "rankfit plan --topology")
preview=$(bash -c "$line --format json")
expect_equal "$(jq -c '.ranks | map(.gpus | length), (.[4:] | map(.cpus | length))' <<<"$preview" | xargs)" \
  "[1,1,1,1,0,0] [2,2]"

# rank NUMBER OPTIONS...: one of six ranks of a dry run on the same machine.
rank() {
  rankfit run --dry-run --format json --topology preset:juwels-booster --job-id "$work" \
    --local-size 6 --local-rank "$@"
}
for number in 1 2 3; do rank "$number" & done
for number in 4 5; do rank "$number" --gpus-per-rank 0 --cores-per-rank 1 & done
summary() { jq -c '.ranks | map([.cpus, .gpus[].id, .nics[].name])'; }
expect_equal "$(rank 0 | summary)" "$(summary <<<"$preview")"
wait

expect_exit 2 "needs its own -n" rankfit plan --topology preset:frontier -n 4 : --gpus-per-rank 0
expect_exit 2 "needs its own -n" rankfit plan --topology preset:frontier -n 4 :

# mpirun's spellings mean the same.
expect_equal "$(rankfit plan -topology preset:frontier -np 4 -map-by ppr:1:numa -nodes=2)" \
  "$(rankfit plan --topology preset:frontier -n 4 --map-by ppr:1:numa --nodes 2)"
