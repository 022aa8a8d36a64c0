#!/bin/bash
# The part of guest.sh that needs Slurm, which here has no cpusets: two jobs hold half of the node
# each, and the line that show suggests to either keeps it on its own CPUs.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
export SLURM_MPI_TYPE=pmix

if [[ ${1:-} == --in-job ]]; then
  own=$(srun -n 1 -c 8 "$RANKFIT" show --format json | jq -c '.ranks[0].cpus')
  echo "$own" >"$2/$SLURM_JOB_ID"
  both_have_started() { (($(find "$1" -type f | wc -l) == 2)); }
  for _ in {1..300}; do both_have_started "$2" || sleep 1; done
  both_have_started "$2"

  table=$(srun -n 2 -c 4 --cpu-bind=sockets --distribution=block:cyclic "$RANKFIT" show --check) && fail "$table"
  line=$(suggested_line "$table")
  [[ $line != *"--cpus all"* && $line != *--cpu-bind=none* ]] || fail "$line"
  table=$(bash -c "$line") || fail "$table"
  used=$(awk '/^[01] / {print $2}' <<<"$table" | paste -sd, | tr , '\n' |
    while IFS=- read -r first last; do seq "$first" "${last:-$first}"; done | jq -sc sort)
  expect_equal "$(jq -c --argjson own "$own" '[length > 0, . - $own]' <<<"$used")" '[true,[]]'
  exit
fi

salloc -n 2 -c 4 "$0" --in-job "$work" &
first=$!
salloc -n 2 -c 4 "$0" --in-job "$work"
wait "$first"
expect_equal "$(jq -sc 'add | sort' "$work"/*)" "$(seq 0 15 | jq -sc .)"
