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

# seconds FILE...: the least processor time of three runs.
seconds() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do { time "$rankfit" compare "$@" >report || true; } 2>&1; done |
    awk '{ print $1 + $2 }' | sort -n | head -1
  grep -q "^$(($# / 100)) of $# nodes fall short" report
}
few=$(seconds n0*.json)
many=$(seconds n*.json)
awk -v few="$few" -v many="$many" 'BEGIN {
  printf "| comparing 10,000 nodes | 1,000 nodes | at most 12x | %.1fx (%.1f s against %.2f s) |\n", many / few, many, few }'
