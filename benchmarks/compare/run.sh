#!/bin/bash
# run.sh BUILD_DIR: prints the row for comparing 10,000 nodes, of which one in a hundred is faulty.
set -euo pipefail
rankfit=$1/rankfit
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$rankfit" topo --topology preset:dgx-a100 --format json >good
jq '.nics[3] |= (.usable = false | .ports[0].up = false)' good >bad
python3 -c "
import os
for node in range(10000):
    os.link('good' if node % 100 else 'bad', f'n{node:04}.json')"

# seconds FILE...: the processor time of one run.
seconds() {
  local TIMEFORMAT='%U %S'
  { time "$rankfit" compare "$@" >report || true; } 2>&1 | awk '{ print $1 + $2 }'
  grep -q "^$(($# / 100)) of $# nodes fall short" report
}
# The machine's speed drifts, so both sizes get the same time: each tenth runs once, around the whole.
for tenth in {0..9}; do
  seconds "n$tenth"*.json >>tenths
  ((tenth != 4)) || many=$(seconds n*.json)
done
few=$(awk '{ sum += $1 } END { print sum / NR }' tenths)
awk -v few="$few" -v many="$many" 'BEGIN {
  printf "| comparing 10,000 nodes | 1,000 nodes | at most 12x | %.1fx (%.1f s against %.2f s)%s |\n",
    many / few, many, few, (many <= 12 * few ? "" : ", **missed**") }'
