#!/bin/bash
# run.sh BUILD_DIR: prints what `show --measure` finds for two ranks on one core, and on two.
set -euo pipefail
rankfit=$1/rankfit
mapfile -t cpus < <("$rankfit" plan -n 2 --cores-per-rank 1 --no-smt --format json | jq '.ranks[].cpus[0]')

# row WHAT TARGET CPU CPU
row() {
  local rank=0 cpu
  for cpu in "${@:3}"; do
    LOCAL_RANK=$rank LOCAL_WORLD_SIZE=2 TORCHELASTIC_RUN_ID=measure$$ \
      taskset -c "$cpu" "$rankfit" show --measure --format json &
    rank=1
  done | jq -r --arg what "$1" --arg target "$2" '.measured[0] | "| memory, as rankfit binds | \($what) | \($target) | " +
    "\(if .gain then "\((.gain + 1) * 100 | round / 100)x" else "within the noise" end) (\(.planned.median) GB/s against \(.bound.median)) |"'
}
row "two ranks on one core" "a gain" "${cpus[0]}" "${cpus[0]}"
row "two ranks on two cores" "no gain" "${cpus[@]}"
